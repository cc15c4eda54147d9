import * as v from 'valibot';
import { DEFAULT_BUDGET, recall } from '../search/recall.js';
import { readAs } from './find.js';
import { count, day, FILTERS, text, texts } from './inputs.js';
import { reading } from './operation.js';

export default reading({
  summary: 'Get the evidence for a question, with sources and dates',
  group: 'Every day',
  examples: [
    'recall "what is the latency budget?"',
    'recall "what is the latency budget?" --as-of 2026-03-01 --budget 800',
  ],
  input: {
    question: text('A plain question'),
    also: v.optional(texts('Another wording or a translation of the question')),
    budget: count(`The most tokens of evidence (default ${DEFAULT_BUDGET})`, 50, 100_000),
    asOf: v.optional(day('Answer as the wiki stood on this day')),
    ...FILTERS,
  },
  positionals: ['question'],
  run: (request, context) => readAs(context, request, (reader) => recall(reader, request)),
  text: (result) => result.text,
});
