import * as v from 'valibot';
import { fixVault } from '../lint/fix.js';
import { markLinted } from '../lint/last-run.js';
import { type Health, lintVault } from '../lint/lint.js';
import type { Finding } from '../lint/rule.js';
import { RULES } from '../lint/rules.js';
import { isWiki } from '../wiki/vault-files.js';
import { readAs } from './find.js';
import { choice, FILTERS, flag } from './inputs.js';
import { lintText } from './lint-text.js';
import { type WritingContext, writing } from './operation.js';

export interface LintResult extends Health {
  /** What `--fix` mended. `findings` is what remains. */
  fixed: Finding[];
  /** The one rule that was asked for. */
  rule?: string;
}

async function checkAndFix(
  context: WritingContext,
  request: { fix?: boolean; private?: boolean },
): Promise<LintResult> {
  const { fix } = request;
  const audience = { ...context.reach, private: context.reach.private && request.private === true };
  const check = (): Promise<Health> => readAs(context, request, lintVault);
  const before = await check();
  const fixable = before.findings.filter((finding) => finding.fixable);
  // A plain vault with nothing to repair does not even get a journal.
  if (fix && (fixable.length > 0 || isWiki(context.vault)))
    await context.command.change((draft) => fixVault(draft, audience, before.findings));
  if (!fix || fixable.length === 0) return { ...before, fixed: [] };
  if (context.isDryRun)
    return { ...before, findings: before.findings.filter((finding) => !finding.fixable), fixed: fixable };
  const after = await check();
  const identity = ({ rule, path, message }: Finding): string => [rule, path, message].join('\n');
  const remaining = new Set(after.findings.filter((finding) => finding.fixable).map(identity));
  return { ...after, fixed: fixable.filter((finding) => !remaining.has(identity(finding))) };
}

export default writing({
  summary: 'Check the health of the wiki, and make the repairs that are safe',
  group: 'Keep',
  examples: ['lint', 'lint --rule broken-link', 'lint --fix --dry-run', 'lint --fix'],
  input: {
    fix: flag('Make the safe repairs and compute every view again, as one change'),
    private: FILTERS.private,
    rule: v.optional(
      choice(
        'Show every finding of this rule, and no other',
        RULES.map(({ name }) => name),
      ),
    ),
  },
  async run({ rule, ...request }, context): Promise<LintResult> {
    const result = await checkAndFix(context, request);
    if (isWiki(context.vault) && !context.isDryRun) markLinted(context.vault, context.today);
    return rule ? { ...result, rule, findings: result.findings.filter((finding) => finding.rule === rule) } : result;
  },
  text: lintText,
  failed: ({ findings }) => findings.some(({ severity }) => severity === 'error'),
});
