import { createHash } from 'node:crypto';

export function digest(content: string | Uint8Array, length = 16): string {
  return createHash('sha256').update(content).digest('hex').slice(0, length);
}

/** Formatters reprint these languages inside a fence, changing quotes, commas and brackets. */
const REFORMATTED_CODE =
  /^([ \t]*(?:`{3,}|~{3,}))[ \t]*(?:[cm]?[jt]sx?|javascript|typescript|json[c5]?|ya?ml|s?css|less|html|vue|graphql)\b[^\n]*\n[\s\S]*?^[ \t]*(?:`{3,}|~{3,})/gim;

/**
 * The text without what editors and formatters change on their own: line ends, a BOM, runs of white space, ticks in
 * check boxes, and the choice between equivalent Markdown marks.
 */
export function withoutFormatting(text: string): string {
  return text
    .normalize('NFC')
    .replace(/\r\n?/g, '\n')
    .replace(REFORMATTED_CODE, (code) => `\`\`\`\n${code.replace(/[\s;,'"()`~]/g, '').toLowerCase()}\n\`\`\``)
    .replace(/\\(?=[!-/:-@[-`{-~])/g, '')
    .replace(
      /^[ \t>]*(?:[-=*_|:][-=*_|: \t]*$|`{3,}|~{3,}|#{1,6}[ \t]|(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)+(?:\[[ xX]\])?)?/gm,
      ' ',
    )
    .replace(/[ \t]#+[ \t]*$/gm, '')
    .replaceAll('_', '*')
    .replace(/[\s|]+/g, ' ')
    .trim();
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
  return path.normalize('NFC').toLowerCase();
}
