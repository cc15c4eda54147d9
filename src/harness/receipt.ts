import * as v from 'valibot';
import { WikiError } from '../errors.js';
import { lineEnding } from '../markdown/splice.js';
import type { Draft } from '../wiki/draft.js';
import type { Setting } from './merge.js';

export const RECEIPT_FILE = '.agents/llmwiki-installed.json';

/** What `init` last wrote. It travels with the vault, so that any computer can tell our text from a person's. */
export interface Receipt {
  /** The check of each of our own files. */
  files: Record<string, string>;
  settings: Record<string, Setting[]>;
}

const AT = v.pipe(v.array(v.string()), v.nonEmpty());
const SETTING = v.union([
  v.object({ at: AT, value: v.unknown() }),
  v.object({ at: AT, item: v.unknown(), mark: v.optional(v.string()) }),
]);
const RECEIPT = v.pipe(
  v.string(),
  v.trim(),
  v.parseJson(),
  v.object({ files: v.record(v.string(), v.string()), settings: v.record(v.string(), v.array(SETTING)) }),
);

export function readReceipt(draft: Draft): Receipt {
  const text = draft.text(RECEIPT_FILE);
  if (text === undefined) return { files: {}, settings: {} };
  const { success, output } = v.safeParse(RECEIPT, text);
  if (success) return output as Receipt;
  throw new WikiError('bad-input', `${RECEIPT_FILE} is damaged.`, 'Delete it and run `llmwiki init` again.');
}

export function receiptText(receipt: Receipt, earlier = ''): string {
  return `${JSON.stringify(receipt, null, 2)}\n`.replaceAll('\n', lineEnding(earlier));
}
