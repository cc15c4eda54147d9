import type { MockReply, MockRequest } from './mock-model.js';

export const TOPIC = 'Checkout API';

/** The input of the task in a request, without what a repair round adds. */
export function inputOf(request: MockRequest) {
  return JSON.parse(request.input.split('\n')[0] as string);
}

/** A sound answer to an `extract` task: each line of the text is a claim about one topic. */
export function extraction(request: MockRequest) {
  const lines = (inputOf(request).text as string).split('\n').filter((line) => line.trim());
  return {
    summary: 'Notes on the shop.',
    topics: [{ name: TOPIC, type: 'entity', aliases: [], definition: 'The service that takes orders.' }],
    claims: lines.map((text) => ({ text, topics: [TOPIC], quotes: [text] })),
  };
}

/** Answers every task soundly, and as briefly as its schema allows where it is neither `extract` nor `answer`. */
export function soundJudge(request: MockRequest): MockReply {
  const { text, evidence, question } = inputOf(request);
  const properties = (request.schema?.properties ?? {}) as Record<string, { type: unknown }>;
  if (text && 'claims' in properties) return { answer: extraction(request) };
  if (question) return { answer: { statements: [{ text: 'The wiki speaks of it.', evidence: [evidence[0].id] }] } };
  const lists = Object.entries(properties).filter(([, { type }]) => type === 'array');
  return { answer: Object.fromEntries(lists.map(([name]) => [name, []])) };
}

/** Sources that each state one number. */
export function numberedSources(count: number) {
  return Object.fromEntries(
    Array.from({ length: count }, (_, at) => [
      `raw/note-${at + 1}.md`,
      `Checkout server ${at + 1} takes orders all day.\n`,
    ]),
  );
}
