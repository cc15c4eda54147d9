import { type Extraction, openWiki, type ResultOf, type Task, WikiError } from 'llmwiki';

const wiki = await openWiki('library vault', { create: true });
await wiki.init();
await wiki.add({ paths: ['tea.md'] });

const tasks: Task[] = (await wiki.tasks({ kind: 'extract' })).tasks;
const text = 'Green tea is steeped for 2 minutes.';
const answer: Extraction = {
  summary: 'How to make tea.',
  topics: [{ name: 'Green tea', type: 'concept', aliases: [], definition: 'A tea of unfermented leaves.' }],
  claims: [{ text, topics: ['Green tea'], quotes: [text] }],
};
for (const { id } of tasks) await wiki.submit({ id, answer });

const recalled: ResultOf<'recall'> = await wiki.recall({ question: 'How long is green tea steeped?' });
// @ts-expect-error Results are typed, so a field that does not exist is an error.
recalled.pages[0]?.nothing;
// @ts-expect-error So are inputs.
const refusal: unknown = await wiki.recall({ question: 7 }).catch((error: unknown) => error);
console.log(JSON.stringify({ text: recalled.text, code: refusal instanceof WikiError && refusal.code }));
wiki.close();
