import { expect, it } from 'vitest';
import { chatGptConversation, convertOne, zip } from '../../../test/samples.js';
import { convert } from '../formats.js';

function jsonLines(lines: object[]): string {
  return lines.map((line) => JSON.stringify(line)).join('\n');
}

it('gives each conversation of a zipped export its own name', async () => {
  const conversations = [
    chatGptConversation('Tea', ['How hot?', '# Answer\n80 °C\ue200cite\ue202turn0\ue201']),
    chatGptConversation('Tea', ['Again?']),
    {},
  ];
  const documents = await convert({
    name: 'a.zip',
    bytes: zip({ 'conversations.json': JSON.stringify(conversations) }),
  });
  expect(documents.map(({ part }) => part)).toEqual(['2026-05-02 Tea', '2026-05-02 Tea (2)']);
  expect(documents[0]).toMatchObject({
    markdown: '# Tea\n\n## User\n\nHow hot?\n\n## ChatGPT\n\n### Answer\n80 °C\n',
    notes: ['Skipped 1 empty or unreadable conversation.'],
  });
});

it('follows the branch that was last on screen', async () => {
  const conversation = { ...chatGptConversation('Tea', ['How hot?', 'kept', 'abandoned']), current_node: 'n1' };
  expect((await convertOne('a.json', JSON.stringify([conversation]))).markdown).toMatch(/kept\n$/);
});

it("reads Claude's export without its reasoning", async () => {
  const messages = [
    { sender: 'human', text: 'How hot?' },
    {
      sender: 'assistant',
      text: 'Hmm. 80',
      content: [
        { type: 'thinking', thinking: 'Hmm.' },
        { type: 'text', text: '80' },
      ],
    },
  ];
  const exported = JSON.stringify([{ name: 'Tea', created_at: '2026-05-02T10:00:00Z', chat_messages: messages }]);
  expect((await convertOne('conversations.json', exported)).markdown).toBe(
    '# Tea\n\n## User\n\nHow hot?\n\n## Claude\n\n80\n',
  );
});

it('takes other JSON for code, even with comments and familiar keys', async () => {
  expect((await convertOne('a.json', '// settings\n{"mapping": 1, "create_time": 2}')).kind).toBe('code');
});

it('keeps only the dialogue of a Claude Code log', async () => {
  const log = jsonLines([
    { type: 'user', isMeta: true, message: { role: 'user', content: 'Caveat' } },
    {
      type: 'user',
      timestamp: '2026-05-02T10:00:00Z',
      message: { role: 'user', content: 'Fix it<system-reminder>x</system-reminder>' },
    },
    { type: 'assistant', message: { role: 'assistant', content: [{ type: 'tool_use', input: {} }] } },
    { type: 'user', message: { role: 'user', content: [{ type: 'tool_result', content: 'output' }] } },
    { type: 'assistant', message: { role: 'assistant', content: [{ type: 'text', text: 'Fixed.' }] } },
  ]);
  expect(await convertOne('a.jsonl', `${log}\n{"cut`)).toMatchObject({
    markdown: '# Fix it\n\n## User\n\nFix it\n\n## Claude\n\nFixed.\n',
    published: '2026-05-02',
    notes: [expect.stringContaining('2 other items'), 'Skipped 1 line of broken JSON.'],
  });
});

it('keeps only the dialogue of a Codex log, once', async () => {
  const message = (role: string, type: string, text: string): object => ({
    type: 'response_item',
    payload: { type: 'message', role, content: [{ type, text }] },
  });
  const log = jsonLines([
    message('developer', 'input_text', 'Rules'),
    message('user', 'input_text', '<environment_context>x</environment_context>'),
    message('user', 'input_text', 'Fix it'),
    { type: 'event_msg', payload: { type: 'user_message', message: 'Fix it' } },
    { type: 'response_item', payload: { type: 'function_call_output', output: 'output' } },
    message('assistant', 'output_text', 'Fixed.'),
  ]);
  expect((await convertOne('a.jsonl', log)).markdown).toBe('# Fix it\n\n## User\n\nFix it\n\n## Codex\n\nFixed.\n');
});
