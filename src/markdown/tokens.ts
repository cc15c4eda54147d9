type Kind = 'small' | 'capital' | 'digit' | 'space' | 'break' | 'mark' | 'other';

/** One text in fifty has more tokens than this many times the fitted number. */
const MARGIN = 1.06;

function kindOf(code: number): Kind {
  if (code >= 97 && code <= 122) return 'small';
  if (code === 32) return 'space';
  if (code >= 65 && code <= 90) return 'capital';
  if (code >= 48 && code <= 57) return 'digit';
  if (code === 10) return 'break';
  return code < 128 ? 'mark' : 'other';
}

function scriptTokens(code: number): number {
  if (code >= 0xac00 && code <= 0xd7a3) return 0.83;
  if (code >= 0x3040 && code <= 0x30ff) return 0.73;
  if (code >= 0x4e00 && code <= 0x9fff) return 0.91;
  return code >= 0x400 && code <= 0x4ff ? 0.3 : 1.26;
}

/** What the `run`th character of a run of one kind adds. `before` is the kind of the run before it. */
function asciiTokens(kind: Kind, run: number, before: Kind): number {
  switch (kind) {
    case 'small':
      if (run === 1) return before === 'capital' ? 0 : 0.92;
      // Names and parts of slugs are cut into pieces sooner than common words.
      if (before === 'capital' || before === 'mark') return run > 3 ? 0.1 : 0;
      return run > 6 ? 0.16 : 0;
    case 'capital':
      return run === 1 ? 1.02 : 0.12;
    case 'digit':
      return (run % 3 === 1 ? 1.21 : 0) + (run === 1 && before === 'space' ? 1.21 : 0);
    case 'mark':
      return run === 1 ? 0.84 : 0.23;
    case 'break':
      return before === 'mark' ? 0 : 0.3;
    default:
      return run % 32 === 2 ? 0.49 : 0;
  }
}

/**
 * Estimates model tokens without a tokenizer's tables. The weights were fitted to o200k on English, Korean, Japanese
 * and Russian prose and on code, and lean high, so that a budget holds.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let kind: Kind = 'break';
  let before: Kind = 'break';
  let run = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const next = kindOf(code);
    if (next !== kind) {
      before = kind;
      kind = next;
      run = 0;
    }
    tokens += kind === 'other' ? scriptTokens(code) : asciiTokens(kind, ++run, before);
  }
  return Math.ceil(tokens * MARGIN);
}
