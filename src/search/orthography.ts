const GREEK_NAMES =
  'alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon phi chi psi omega'.split(
    ' ',
  );
const FIRST_GREEK = 0x3b1;
/** A Greek letter that is a symbol, and no part of a Greek word. */
const GREEK_SYMBOL = /(?<!\p{sc=Greek})[α-ωΑ-ΡΣ-Ω](?!\p{sc=Greek})/gu;
const ATTACHED_GREEK_NAME = /(?<=[A-Z]{2})(?=alpha|beta|gamma|delta|kappa)/g;

/** TNFα, TNF-alpha and TNFalpha are one name. */
export function withGreekSpelled(word: string): string {
  return word
    .replace(ATTACHED_GREEK_NAME, '_')
    .replace(GREEK_SYMBOL, (letter) => `_${GREEK_NAMES[letter.toLowerCase().charCodeAt(0) - FIRST_GREEK]}_`);
}

/** Text and questions pass through the same rules, so a word that they misspell is still found. */
const BRITISH_SPELLINGS: [RegExp, string][] = [
  [/(?<=...)our(?=$|s$|al|ed|er|ing|ite|abl|ful|less|hood)/, 'or'],
  // "Revise" and "precise" must keep the stems of their nouns.
  [/(?<=..[^cvw]i|aly)(?<!rti)s(?=(?:e|e[sdr]|ers|ing|ations?)$)/, 'z'],
  [/ae(?=[mds].)|(?<=^|^f|rrh|^c)oe(?=str|dem|soph|t[au]|a$|liac)/, 'e'],
  [/(?<=..[tb])re(?=s?$)/, 'er'],
  [/(?<=..log)ue(?=s?$)/, ''],
  [/(?<=def|off|lic)enc(?=es?$)/, 'ens'],
];
const MAY_BE_BRITISH = /our|[iy]s[eia]|[ao]e|[tb]res?$|logue|ences?$/;

export function inAmericanSpelling(word: string): string {
  if (!MAY_BE_BRITISH.test(word)) return word;
  return BRITISH_SPELLINGS.reduce((spelled, [british, american]) => spelled.replace(british, american), word);
}
