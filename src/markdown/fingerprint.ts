import { hash } from 'node:crypto';

export function digest(content: string | Uint8Array, length = 16): string {
  return hash('sha256', content, 'hex').slice(0, length);
}

/** A fenced block, which ends with the text if it is never closed. */
const FENCED =
  /^[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?(`{3,}(?!`)|~{3,}(?!~))([^`\n]*)$([\s\S]*?)(?:^[ \t>]*\1[`~]*[ \t]*$|(?![\s\S]))/m;
/** Formatters reprint these languages inside a fence, changing quotes, commas and brackets. */
const REPRINTED = /^\s*(?:[cm]?[jt]sx?|javascript|typescript|json[c5]?|ya?ml|graphql)\b/i;
const REPRINTED_IN_LOWER_CASE = /^\s*(?:s?css|less|html|vue)\b/i;
/** A longer number at the start of a line is a year or an amount, and no list marker. */
const LINE_MARKS =
  /^[ \t>]*(?:[-=*_|:][-=*_|: \t]*$|\||#{1,6}[ \t]|(?:(?:[-*+]|\d\d?[.)])[ \t]+){1,50}(?:\[[ xX]\])?)?/gm;

function bareProse(prose: string): string {
  return prose
    .replace(/\\(?=[!-/:-@[-`{-~])/g, '')
    .replace(/\]\(<([^<>\n]*)>/g, ']($1')
    .replace(LINE_MARKS, ' ')
    .replace(/[ \t]#+[ \t]*$|\|[ \t]*$/gm, '')
    .replace(/(?<![a-z\d])_|_(?![a-z\d])/gi, '*')
    .replaceAll('|', ' | ');
}

/** In code, a leading `#` or `-` and a backslash mean something. */
function bareCode(language: string, code: string): string {
  if (/^\s*(?:md|markdown)\b/i.test(language)) return bareProse(code);
  const isCaseless = REPRINTED_IN_LOWER_CASE.test(language);
  if (!isCaseless && !REPRINTED.test(language)) return code;
  const cased = isCaseless ? code.toLowerCase() : code.replace(/\b\d\w*/g, (number) => number.toLowerCase());
  return cased.replace(/[\s;,'"()`~]/g, '');
}

/**
 * The text without what editors and formatters change on their own: line ends, a BOM, runs of white space, ticks in
 * check boxes, and the choice between equivalent Markdown marks.
 */
export function withoutFormatting(text: string): string {
  const normal = text
    .normalize('NFC')
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n');
  const parts = /```|~~~/.test(normal) ? normal.split(FENCED) : [normal];
  let bare = '';
  for (let at = 0; at < parts.length; at += 4) {
    const [prose = '', , language = '', code = ''] = parts.slice(at, at + 4);
    bare += `${bareProse(prose)} ${bareCode(language, code)} `;
  }
  return bare.replace(/\s{2,}|[^\S ]/g, ' ').trim();
}

/** Identifies a source by its body. */
export function bodyHash(body: string): string {
  return digest(withoutFormatting(body));
}

/** `withoutFormatting`, and also without link targets and paths, which Obsidian rewrites when a file is renamed. */
export function withoutLinkTargets(text: string): string {
  return withoutFormatting(text.replace(/\[\[(?:[^[\]|\n]*\|([^[\]\n]*)|[^[\]\n]*)\]\]/g, '[[$1]]'));
}

/** A short check that tells whether a person changed text that we wrote. */
export function editCheck(text: string): string {
  return digest(withoutLinkTargets(text), 8);
}

/** The form in which names are compared: one Unicode form, one case, and any run of separators as one space. */
export function foldName(name: string): string {
  if (/^[a-z\d가-힣]+(?: [a-z\d가-힣]+)*$/i.test(name)) return name.toLowerCase();
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/['’]/g, '')
    .replace(/[^\p{L}\p{N}\p{M}+#\p{Extended_Pictographic}]+/gu, ' ')
    .trim();
}

/** The form in which paths are compared, as on a disk that ignores case and Unicode form. */
export function foldPath(path: string): string {
  const lower = path.normalize('NFC').toLowerCase();
  return /[ßς]/.test(lower) ? lower.replaceAll('ß', 'ss').replaceAll('ς', 'σ') : lower;
}
