import { WikiError } from '../errors.js';
import { SOURCE_KINDS, type SourceKind } from '../memory/extraction.js';
import { type Confidence, confidenceOf } from '../memory/rules.js';
import { count, flag, optionalText } from './inputs.js';
import { counted, reading } from './operation.js';

function readKinds(list: string): SourceKind[] {
  return (list.match(/[^\s,]+/g) ?? []).map((word) => {
    const kind = SOURCE_KINDS.find((known) => known === word.toLowerCase());
    if (kind) return kind;
    throw new WikiError('usage', `"${word}" is no kind of source.`, `The kinds are ${SOURCE_KINDS.join(', ')}.`);
  });
}

function term(value: number, name: string): string {
  return value === 0 ? '' : ` ${value < 0 ? '-' : '+'} ${Math.abs(value)} ${name}`;
}

export default reading({
  summary: 'Compute the confidence that some sources give',
  group: 'Keep',
  examples: ['confidence --count 2 --official', 'confidence --kinds official,verbal'],
  input: {
    count: count('How many independent sources', 0, 1_000_000),
    official: flag('One of them is official, or code'),
    verbal: flag('One of them is verbal'),
    kinds: optionalText(`The kind of each source, with commas between: ${SOURCE_KINDS.join(', ')}`),
  },
  anywhere: true,
  async run({ count: given, official, verbal, kinds: list }, { vault }): Promise<Confidence> {
    if (given === undefined && list === undefined)
      throw new WikiError('usage', 'Give --count N or --kinds a,b.', 'For a page, use `llmwiki why SLUG`.');
    const kinds = readKinds(list ?? '');
    if (given !== undefined && given < kinds.length)
      throw new WikiError('usage', `--count is ${given}, but --kinds names ${counted(kinds.length, 'source')}.`);
    const flagged: SourceKind[] = [...(official ? ['official' as const] : []), ...(verbal ? ['verbal' as const] : [])];
    // The flags need not be separate sources, so the count and the kinds are taken apart.
    const { sources, base } = confidenceOf(Array<SourceKind>(given ?? kinds.length).fill('normal'), vault.rules);
    const confidence = { ...vault.rules.confidence, none: base, one: base, two: base, three: base };
    return { ...confidenceOf([...kinds, ...flagged], { ...vault.rules, confidence }), sources };
  },
  text: ({ score, sources, base, official, verbal }) =>
    `${score} (${base} for ${counted(sources, 'source')}${term(official, 'official')}${term(verbal, 'verbal')})`,
});
