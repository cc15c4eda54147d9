import { MONTHS } from './dates.js';

/** A number as it stands in a text, with the value that it means. */
export interface Quantity {
  written: string;
  value: number;
}

function ranked(words: string, value: (index: number) => number): [string, number][] {
  return words
    .split(' ')
    .flatMap((forms, index) => forms.split('/').map((form): [string, number] => [form, value(index)]));
}

const ENGLISH = new Map([
  ...ranked(
    'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen',
    (index) => index,
  ),
  ...ranked('twenty thirty forty fifty sixty seventy eighty ninety', (index) => (index + 2) * 10),
]);
const SCALES = new Map([
  ...ranked('십/十 hundred/백/百 thousand/k/천/千 만/万', (index) => 10 ** (index + 1)),
  ...ranked('million/M billion/bn/B trillion/조/兆', (index) => 10 ** (6 + index * 3)),
  ['억', 1e8],
  ['億', 1e8],
]);
const SINO_KOREAN = new Map(ranked('영 일/一 이/二 삼/三 사/四 오/五 육/六 칠/七 팔/八 구/九', (index) => index));
/** Words that may stand for a number. They can back a claim's number, and are never demanded of a source. */
const LOOSE = new Map([
  ...ranked(
    'first/once/single/한/하나/하루/첫 second/twice/double/doubled/both/두/둘/이틀 third/triple/tripled/세/셋/사흘 fourth/네/넷/나흘 fifth/다섯 sixth/여섯 seventh/일곱 eighth/여덟 ninth/아홉 tenth/열 eleventh dozen/twelfth',
    (index) => index + 1,
  ),
  ...ranked('스물/스무 서른 마흔 쉰 예순 일흔 여든 아흔', (index) => (index + 2) * 10),
  ...ranked(MONTHS.map((month) => `${month}/${month.slice(0, 3)}`).join(' '), (index) => index + 1),
  ...ranked('half/절반', () => 50),
]);

const DIGITS = '\\d+(?:,\\d{3}(?!\\d)){0,9}(?:\\.\\d+)?';
const WORD = [...ENGLISH.keys()].sort((a, b) => b.length - a.length).join('|');
const WORD_SCALE = 'hundred|thousand|million|billion|trillion';
const QUANTITY = new RegExp(
  [
    `${DIGITS} ?[십백천만억조十百千万億兆]+(?: ?${DIGITS}[십백천만억十百千万億]+){0,4}(?:(?<=[십백천만억万億])${DIGITS})?`,
    `${DIGITS}(?:(?: (?:${WORD_SCALE}))+\\b|(?:[kKMB]|bn)\\b)?`,
    `\\b(?:(?:a|${WORD})(?: (?:${WORD_SCALE}))+(?:(?: and)? (?=(?:${WORD})\\b))?){1,4}(?:(?:${WORD})(?:[ -](?:${WORD}))?)?\\b`,
    `\\b(?:[a-z]+ty[ -](?:one|two|three|four|five|six|seven|eight|nine)|${WORD})\\b`,
  ].join('|'),
  'gi',
);
const PART = new RegExp(`${DIGITS}|[a-zA-Z]+|\\S`, 'g');
/** "1,5" and ".5". */
const FRACTION = /(?<!\d)(?:(\d+),(?=\d\d?(?!\d))|(?<!\w)\.)(\d+)/g;
/** "1 200 000" and "1.200,50". */
const GROUPED = /(?<!\d)\d{1,3}(?:[. ']\d{3}){1,5}(?:,\d+)?(?!\d)/g;
const BELOW_HUNDRED = `[a-z]{3,5}ty[ -](?:one|two|three|four|five|six|seven|eight|nine)|${WORD}`;
/** "two point five", and "twelve fifty", which is a price or a year. */
const SPOKEN_PAIR = new RegExp(`\\b(${BELOW_HUNDRED}) (?=(point )?(${BELOW_HUNDRED})\\b)`, 'g');

function valueOfParts(written: string): number {
  let total = 0;
  let group = 0;
  let digits: number | undefined;
  for (const part of written.match(PART) ?? []) {
    const scale = SCALES.get(part) ?? SCALES.get(part.toLowerCase());
    const isWesternThousand = scale === 1000 && /^[a-z]/i.test(part);
    if (scale === undefined) {
      const value = /\d/.test(part)
        ? Number(part.replaceAll(',', ''))
        : (ENGLISH.get(part.toLowerCase()) ?? SINO_KOREAN.get(part));
      if (value !== undefined) digits = (digits ?? 0) + value;
      continue;
    }
    if (scale < 10_000 && !isWesternThousand) group += (digits ?? 1) * scale;
    else {
      total += (group + (digits ?? 0) || 1) * scale;
      group = 0;
    }
    digits = undefined;
  }
  return Number((total + group + (digits ?? 0)).toPrecision(15));
}

/** The numbers that a text states, in digits, English words, or digits with 만 and 억. A lone "one" is rarely a number. */
export function quantitiesIn(text: string): Quantity[] {
  return [...text.normalize('NFKC').matchAll(QUANTITY)]
    .filter(([written]) => written.toLowerCase() !== 'one')
    .map(([written]) => ({ written: written.trim(), value: valueOfParts(written) }));
}

/** Every value that a text can be read to hold. */
export function possibleValues(text: string): Set<number> {
  const normal = text.normalize('NFKC').toLowerCase();
  const values = new Set(quantitiesIn(text).map((quantity) => quantity.value));
  for (const digits of normal.match(new RegExp(DIGITS, 'g')) ?? []) values.add(valueOfParts(digits));
  // Korean writes a date as "2020. 3.11."
  for (const [date] of normal.matchAll(/\d{2,4}\. ?\d\d?\. ?\d\d?(?!\d)/g))
    for (const part of date.split('.')) values.add(Number(part));
  for (const [, whole, fraction] of normal.matchAll(FRACTION)) values.add(Number(`${whole ?? 0}.${fraction}`));
  for (const grouped of normal.match(GROUPED) ?? [])
    values.add(Number(grouped.replace(/[. ']/g, '').replace(',', '.')));
  for (const [, first = '', point, second = ''] of normal.matchAll(SPOKEN_PAIR)) {
    const [whole, rest] = [valueOfParts(first), valueOfParts(second)];
    if (point || rest >= 10) values.add(Number(`${whole}.${rest}`));
    if (!point && rest >= 10) values.add(whole * 100 + rest);
  }
  for (const word of normal.match(/[a-z]+|[가-힣]+/g) ?? []) {
    const spelled = /^(?:[일이삼사오육칠팔구]?[십백천만억조])+[일이삼사오육칠팔구]?/.exec(word)?.[0];
    if (spelled) values.add(valueOfParts(spelled)).add(valueOfParts(spelled.replace(/[일이삼사오육칠팔구]$/, '')));
    const loose = word === 'one' ? 1 : (LOOSE.get(word) ?? (word > 'z' ? LOOSE.get(word.slice(0, 2)) : undefined));
    if (loose !== undefined) values.add(loose);
  }
  for (const spelled of normal.match(/[一二三四五六七八九十百千万億]+/g) ?? []) values.add(valueOfParts(spelled));
  return values;
}

/** The numbers of `text` that `evidence` holds neither by value nor as written. */
export function unsupportedNumbers(text: string, evidence: string | Set<number>): string[] {
  const stated = quantitiesIn(text);
  if (stated.length === 0) return [];
  const values = typeof evidence === 'string' ? possibleValues(evidence) : evidence;
  return stated.filter((quantity) => !values.has(quantity.value)).map((quantity) => quantity.written);
}

const HEDGED = /(?:~|≈|\b(?:about|around|roughly|nearly|approximately) |약 ?)$/i;
const HEDGE_TOLERANCE = 0.05;

function isYear({ written, value }: Quantity): boolean {
  return written.length === 4 && value >= 1500 && value <= 2200;
}

/** The numbers of a text that another does not bear out. "About 28" bears out 28.64. */
function rivalNumbers(text: string, other: string): Quantity[] {
  const [values, theirs] = [possibleValues(other), quantitiesIn(other)];
  const isHedged = (holder: string, { written }: Quantity): boolean =>
    HEDGED.test(holder.slice(0, Math.max(0, holder.indexOf(written))));
  const isRounded = (own: Quantity): boolean =>
    theirs.some(
      (their) =>
        (isHedged(text, own) || isHedged(other, their)) &&
        !isYear(own) &&
        Math.abs(own.value - their.value) <= own.value * HEDGE_TOLERANCE,
    );
  return quantitiesIn(text).filter((own) => !values.has(own.value) && !isRounded(own));
}

/** Whether each text states a number that the other lacks. One that only adds a detail does not differ. */
export function numbersDiffer(a: string, b: string): boolean {
  const ours = rivalNumbers(a, b);
  const theirs = ours.length > 0 ? rivalNumbers(b, a) : [];
  // "Smith (2026)" names a source, so that year can only rival another year.
  const statesAny = (text: string, rivals: Quantity[]): boolean =>
    rivals.some((rival) => !isYear(rival) || !text.includes(`(${rival.written})`));
  return (statesAny(a, ours) && statesAny(b, theirs)) || (ours.some(isYear) && theirs.some(isYear));
}
