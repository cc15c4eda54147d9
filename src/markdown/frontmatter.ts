import { WikiError } from '../errors.js';
import { applySplices, nextLine, type Splice } from './splice.js';

/**
 * Properties are read line by line and not by a YAML parser: real vaults hold invalid YAML that must still be
 * understood, and a value must keep its spelling (`007`, `1.10`, `{{date}}`).
 */
export interface Property {
  key: string;
  /** From the key to the end of the value's last line, without the line break. */
  start: number;
  end: number;
  /** One value for a scalar, one for each item of a list. Empty items are left out. */
  values: string[];
  isList: boolean;
  /** A trailing `# comment` on the key's line, with the space before it. */
  comment: string;
}

export interface Frontmatter {
  /** `unclosed` is an opening `---` with properties and no closing line. `odd` is a block of which no key can be read. */
  state: 'none' | 'block' | 'json' | 'unclosed' | 'odd';
  /** By lower-case key. */
  properties: Map<string, Property>;
  /** Where the closing `---` starts. */
  closeAt: number;
  bodyStart: number;
}

export type PropertyValue = string | number | boolean | string[] | undefined;

const OPENING = /^\uFEFF?---[ \t]*\r?\n/;
const KEY_LINE = /^(?:"([^"]+)"|'([^']+)'|([^\s#:"'[{-][^:]{0,200})):(?:[ \t\u00a0]+|$)/;
/** Properties that are indented, stand in braces, or lack the space after their colon. */
const ODD_START = /^\s*(?:\{\s*["']?[\w-]+["']?:|[\w-]+:(?!\/\/))/;
const BLOCK_SCALAR = /^[|>][+-]?\d?[+-]?(?:\s+#|$)/;
export const WHY_UNEDITABLE: Partial<Record<Frontmatter['state'], string>> = {
  json: 'are written as JSON',
  unclosed: 'have no closing `---` line',
  odd: 'are not `name: value` lines that start at the left margin',
};

export function readFrontmatter(text: string): Frontmatter {
  const start = text.charCodeAt(0) === 0xfeff ? 1 : 0;
  const absent: Frontmatter = { state: 'none', properties: new Map(), closeAt: start, bodyStart: start };
  const opening = OPENING.exec(text);
  if (!opening) return absent;
  const from = opening[0].length;
  const closing = /\n---[ \t]*(?:\r?\n|$)/g;
  closing.lastIndex = from - 1;
  const close = closing.exec(text);
  if (!close) {
    return KEY_LINE.test(text.slice(from, nextLine(text, from)).trimEnd()) ? { ...absent, state: 'unclosed' } : absent;
  }
  const closeAt = close.index + 1;
  const bodyStart = closing.lastIndex;
  const json = text[from] === '{' ? jsonProperties(text.slice(from, closeAt), from) : undefined;
  if (json) return { state: 'json', properties: json, closeAt, bodyStart };
  const properties = blockProperties(text, from, closeAt);
  // Prose between two rules is body text, and must not be stamped as if it were properties.
  if (properties.size === 0 && /^[ \t]*[^\s#]/m.test(text.slice(from, closeAt))) {
    return ODD_START.test(text.slice(from, closeAt)) ? { state: 'odd', properties, closeAt, bodyStart } : absent;
  }
  return { state: 'block', properties, closeAt, bodyStart };
}

function blockProperties(text: string, from: number, to: number): Map<string, Property> {
  const found: { key: string; start: number; end: number; first: string; rest: string[] }[] = [];
  for (let at = from; at < to; ) {
    const next = nextLine(text, at);
    const line = text.slice(at, next).trimEnd();
    const match = KEY_LINE.exec(line);
    const open = found.at(-1);
    if (match) {
      const key = (match[1] ?? match[2] ?? match[3] ?? '').trim();
      found.push({ key, start: at, end: at + line.length, first: line.slice(match[0].length), rest: [] });
    } else if (open && /^[\s\]-]/.test(line) && (!/^\s*#/.test(line) || BLOCK_SCALAR.test(open.first))) {
      open.rest.push(line.trim());
      open.end = at + line.length;
    }
    at = next;
  }
  const properties = new Map<string, Property>();
  for (const { key, start, end, first, rest } of found) {
    const { values, isList, comment } = readValue(first, rest);
    properties.set(key.toLowerCase(), { key, start, end, values, isList, comment });
  }
  return properties;
}

function readValue(first: string, rest: string[]): Pick<Property, 'values' | 'isList' | 'comment'> {
  const { value, comment } = splitComment(first);
  const result = (items: string[], isList: boolean): Pick<Property, 'values' | 'isList' | 'comment'> => ({
    values: items.filter((item) => !/^(?:|null|Null|NULL|~|""|'')$/.test(item)).map(unquote),
    isList,
    comment,
  });
  if (BLOCK_SCALAR.test(value)) return { values: [rest.join(' ')], isList: false, comment };
  if (value === '' && rest[0]?.startsWith('-')) {
    // A line without a dash continues the item above it, unless it is a key of that item.
    const lines = rest.filter((line) => line.startsWith('-') || !KEY_LINE.test(line));
    const items = lines.join('\n').split(/\n(?=-)/);
    return result(
      items.map((item) => splitComment(item.slice(1).replaceAll('\n', ' ').trim()).value),
      true,
    );
  }
  const whole =
    rest.length > 0
      ? [value, ...rest]
          .map((line) => (value[0] === '[' ? splitComment(line).value : line))
          .join(' ')
          .trim()
      : value;
  if (/^\[\[[^[]/.test(whole)) {
    const links = whole.match(/\[\[[^[\]]*\]\]/g) ?? [];
    if (links.length > 1) return result(links, true);
  } else if (whole.startsWith('[') && whole.endsWith(']')) {
    const items =
      whole
        .slice(1, -1)
        .match(/"[^"\\]*(?:\\.[^"\\]*){0,9999}"|'[^']*(?:''[^']*){0,9999}'|\[\[[^[\]]*\]\]|[^,\s][^,]*/g) ?? [];
    return result(
      items.map((item) => item.trim()),
      true,
    );
  }
  return result([whole], false);
}

function splitComment(raw: string): { value: string; comment: string } {
  if (!raw.includes('#')) return { value: raw, comment: '' };
  for (const token of raw.matchAll(
    /(?<![^\s[,])(?:"[^"\\]*(?:\\.[^"\\]*){0,9999}"|'[^']*(?:''[^']*){0,9999}')|\[\[[^[\]]*\]\]|(?<!\S)#/g,
  )) {
    if (token[0] !== '#') continue;
    const value = raw.slice(0, token.index).trimEnd();
    return { value, comment: value === '' ? ` ${raw}` : raw.slice(value.length) };
  }
  return { value: raw, comment: '' };
}

/** YAML has two escapes that JSON lacks, and Python's writer uses both. */
function asJsonEscape(written: string, byte?: string, wide?: string): string {
  const code = byte ?? wide;
  return code ? JSON.stringify(String.fromCodePoint(Number.parseInt(code, 16))).slice(1, -1) : written;
}

function unquote(value: string): string {
  if (value.length < 2 || value[0] !== value.at(-1)) return value;
  if (value[0] === "'") return value.slice(1, -1).replaceAll("''", "'");
  if (value[0] !== '"') return value;
  try {
    return JSON.parse(value.replace(/\\(?:x(\w\w)|U(\w{8})|.)/g, asJsonEscape)) as string;
  } catch {
    return value.slice(1, -1);
  }
}

function jsonProperties(source: string, at: number): Map<string, Property> | undefined {
  try {
    return new Map(
      Object.entries(JSON.parse(source) as object).map(([key, value]) => {
        const values = [value].flat().flatMap((item) => (item === null ? [] : [String(item)]));
        return [key.toLowerCase(), { key, start: at, end: at, values, isList: Array.isArray(value), comment: '' }];
      }),
    );
  } catch {
    return undefined;
  }
}

function yamlScalar(value: string, inList: boolean): string {
  const plain =
    /^(?:\d{4}-\d\d-\d\d(?:T[\d:.]+Z)?|(?=.*[^\d.eE_:+\sxo-])[\p{L}\p{N}][\p{L}\p{N}\p{M} ./_()-]*)$/u.test(value) &&
    !/^(?:true|false|null|yes|no|on|off|nan|0x\w+)$|\s$/i.test(value);
  if (plain && !inList) return value;
  // Escapes that every YAML reader undoes keep Templater and region markers out of the file's own text.
  return JSON.stringify(value).replace(
    /<(?=[%!])|[\x7f-\x9f\u2028\u2029\ufeff]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function formatValue(value: Exclude<PropertyValue, undefined>): string {
  if (Array.isArray(value)) return `[${value.map((item) => yamlScalar(item, true)).join(', ')}]`;
  return typeof value === 'string' ? yamlScalar(value, false) : String(value);
}

function holds(property: Property, value: Exclude<PropertyValue, undefined>): boolean {
  if (typeof value === 'number') return Number(property.values[0]) === value;
  const wanted = [value].flat().map(String);
  return wanted.length === property.values.length && wanted.every((item, at) => item === property.values[at]);
}

export function canSetProperties(frontmatter: Frontmatter): boolean {
  return !WHY_UNEDITABLE[frontmatter.state];
}

/** Sets properties, and removes those given as `undefined`. Only the lines of a changed key are touched. */
export function setProperties(text: string, changes: Record<string, PropertyValue>, file = 'The file'): string {
  const frontmatter = readFrontmatter(text);
  const cause = WHY_UNEDITABLE[frontmatter.state];
  if (cause) {
    throw new WikiError('bad-input', `${file}: the properties at line 1 ${cause}.`, 'Repair them and try again.');
  }
  const splices: Splice[] = [];
  let added = '';
  for (const [key, value] of Object.entries(changes)) {
    const property = frontmatter.properties.get(key.toLowerCase());
    if (!property) {
      if (value !== undefined) added += `${key}: ${formatValue(value)}\n`;
    } else if (value === undefined) {
      const kept = property.comment ? `${property.comment.trim()}\n` : '';
      splices.push({ start: property.start, end: nextLine(text, property.end), text: kept });
    } else if (!holds(property, value)) {
      const lines = text.slice(property.start, property.end).split('\n');
      const isText = BLOCK_SCALAR.test(lines[0]?.replace(KEY_LINE, '').trim() ?? '');
      const comments = (isText ? [] : lines.slice(1)).flatMap((line) => splitComment(line.trim()).comment.trim() || []);
      const line = `${property.key}: ${formatValue(value)}${property.comment}`;
      // A no-break space that trails the old value would make the new one invalid.
      const end = property.end + text.slice(property.end).search(/[\r\n]/);
      splices.push({ start: property.start, end, text: [line, ...comments].join('\n') });
    }
  }
  if (added) {
    const { closeAt, state } = frontmatter;
    splices.push({ start: closeAt, end: closeAt, text: state === 'none' ? `---\n${added}---\n` : added });
  }
  const edited = applySplices(text, splices);
  // A key that stood twice would come back with its earlier value.
  const removed = Object.entries(changes).filter(([, value]) => value === undefined);
  return removed.length > 0 && edited !== text ? setProperties(edited, Object.fromEntries(removed), file) : edited;
}
