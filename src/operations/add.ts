import * as v from 'valibot';
import { type Added, addSources, type Failure } from '../sources/intake.js';
import { flag, optionalText, texts } from './inputs.js';
import { counted, firstLines, writing } from './operation.js';

export { type Added, addSources, type Failure };

export function failureLines(failed: Failure[]): string[] {
  return failed.length > 0
    ? [
        `Could not read ${counted(failed.length, 'file')}:`,
        ...firstLines(failed.map(({ raw, reason }) => `  ${raw}: ${reason}`)),
      ]
    : [];
}

/** What was left out of folders and conversions. */
export function noteLines({ skipped, notes }: Pick<Added, 'skipped' | 'notes'>): string[] {
  return [
    ...firstLines(notes.map(({ raw, note }) => `${raw}: ${note}`)),
    ...(skipped.length > 0 ? ['Skipped:'] : []),
    ...firstLines(skipped.map(({ path, reason }) => `  ${path}: ${reason}`)),
  ];
}

export default writing({
  summary: 'Bring files, folders and URLs into raw/ as Markdown, and judge nothing',
  group: 'Judge',
  examples: ['add report.pdf slides/ https://example.org/post', 'add contract.docx --private'],
  input: {
    paths: v.optional(texts('Files, folders and URLs. The default is what was dropped into raw/ or changed there')),
    encoding: optionalText('The encoding of text that is not UTF-8, such as cp949'),
    private: flag('Keep them confidential, in raw/private/'),
  },
  positionals: ['paths'],
  run: ({ paths = [], ...options }, context) => addSources(context, paths, options),
  text: (result) =>
    [...firstLines(result.added.map(({ raw }) => raw)), ...noteLines(result), ...failureLines(result.failed)].join(
      '\n',
    ) || 'Nothing to convert.',
  failed: ({ failed }) => failed.length > 0,
});
