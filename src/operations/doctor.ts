import { accessSync, constants } from 'node:fs';
import which from 'which';
import { checkTranscription } from '../audio/check.js';
import { counted } from '../counting.js';
import { WikiError } from '../errors.js';
import { SERVER } from '../harness/clients.js';
import { installForAgents } from '../harness/install.js';
import { hasPythonHarness } from '../harness/python-harness.js';
import { RECEIPT_FILE } from '../harness/receipt.js';
import { readLedger } from '../judges/ledger.js';
import { openModel } from '../judges/models/open.js';
import { BUILTIN } from '../memory/extraction.js';
import { IN_MEMORY, indexFile } from '../search/cache-file.js';
import { findOcr, noTextLayer } from '../sources/ocr.js';
import { causeOf } from '../vault/files.js';
import { type ModelRole, namedModel, readUserSettings, userSettingsPath } from '../vault/user-settings.js';
import { LEDGER_FILE, openVault } from '../vault/vault.js';
import { Draft } from '../wiki/draft.js';
import { type Context, reading } from './operation.js';

/** `off` is something optional that is not set up. A `problem` makes a command fail or an agent go without. */
export interface Check {
  name: string;
  state: 'ok' | 'off' | 'problem';
  detail: string;
  fix?: string;
}

type Finding = Omit<Check, 'name'>;
type Probe = [name: string, probe: (context: Context) => Finding | Promise<Finding>];

const NAMED_FILES = 3;

function ok(detail: string): Finding {
  return { state: 'ok', detail };
}

async function vaultFolder({ vault, read }: Context): Promise<Finding> {
  await openVault({ root: vault.root, pages: vault.pages });
  try {
    accessSync(vault.root, constants.W_OK);
  } catch (error) {
    throw new WikiError('disk', `Cannot write to ${vault.root}: ${causeOf(error)}.`, 'Only reading will work.');
  }
  return ok(`${vault.root}, ${counted(await read(({ index }) => index.pageCount), 'page')}`);
}

function searchIndex({ vault }: Context): Finding {
  const file = indexFile(vault);
  const fix = 'Point LLMWIKI_CACHE_DIR at a folder that can be written, and unset LLMWIKI_CACHE.';
  return file === IN_MEMORY ? { state: 'off', detail: 'It is built anew for each command.', fix } : ok(file);
}

function ledger({ vault }: Context): Finding {
  return ok(`${counted(readLedger(vault.root).length, 'row')} in ${LEDGER_FILE}`);
}

async function agentFiles({ vault, read, today }: Context): Promise<Finding> {
  const fix = 'Run `llmwiki init`.';
  if (hasPythonHarness(vault.root)) {
    const detail = "Claude Code uses the harness's Python hooks and skills.";
    return { state: 'off', detail, fix: 'Run `llmwiki init --replace-harness`.' };
  }
  // What `init` would write is exactly what is missing or outdated.
  return read((reader) => {
    const draft = new Draft(reader, today);
    if (!draft.exists(RECEIPT_FILE)) return { state: 'off', detail: 'No skills, hooks or MCP server are set up.', fix };
    const [failure] = installForAgents(draft, false).failed;
    if (failure) return { state: 'problem', detail: `${failure.path}: ${failure.reason}`, fix: `Correct it. ${fix}` };
    const paths = draft.changedPaths.filter((path) => path !== RECEIPT_FILE);
    const named = paths.slice(0, NAMED_FILES).join(', ') + (paths.length > NAMED_FILES ? ' and more' : '');
    return paths.length > 0
      ? { state: 'off', detail: `Missing or outdated: ${named}.`, fix }
      : ok('skills, hooks and MCP registrations are current');
  });
}

async function command(): Promise<Finding> {
  const path = await which(SERVER.command, { nothrow: true });
  const detail = 'llmwiki is not on the PATH, where hooks and MCP clients look for it.';
  return path ? ok(path) : { state: 'off', detail, fix: 'Install the package globally.' };
}

function judge(): Finding {
  const { judge: name, dailyTokenCap } = readUserSettings();
  if (name === 'agent') return ok('your agent, through `llmwiki tasks` and `llmwiki submit`');
  if (name !== BUILTIN) return ok(`${name}; unattended runs stop at ${counted(dailyTokenCap, 'token')} a day`);
  return {
    state: 'off',
    detail: 'The built-in judge sends nothing, and neither reconciles claims nor writes prose.',
    fix: `Name a model or your agent with \`llmwiki init --judge\`, LLMWIKI_MODEL or ${userSettingsPath()}.`,
  };
}

function modelProbes(): Probe[] {
  const settings = readUserSettings();
  const [fast, deep] = [namedModel(settings, 'fast'), namedModel(settings, 'deep')];
  const probe = (role: ModelRole) => async (): Promise<Finding> => {
    const model = await openModel(role);
    const reads = model?.isLocal ? 'it may read confidential sources' : 'it gets no confidential source';
    return ok(`${model?.name}: ${await model?.check()}; ${reads}`);
  };
  if (fast === deep) return fast ? [['model', probe('fast')]] : [];
  return [
    ['fast model', probe('fast')],
    ['deep model', probe('deep')],
  ];
}

async function scans(): Promise<Finding> {
  if (await findOcr()) return ok('tesseract reads scans and pictures');
  return { state: 'off', detail: 'Scans and pictures cannot be read.', fix: noTextLayer(false).hint };
}

async function recordings(): Promise<Finding> {
  const missing = (await checkTranscription()).requirements.filter((requirement) => !requirement.ok);
  if (missing.length === 0) return ok('they are transcribed on this computer');
  const all = (part: 'detail' | 'fix'): string => missing.map((requirement) => requirement[part]).join(' ');
  return { state: 'off', detail: all('detail'), fix: all('fix') };
}

async function examine(context: Context, probes: Probe[]): Promise<Check[]> {
  const checks: Check[] = [];
  for (const [name, probe] of probes) {
    try {
      checks.push({ name, ...(await probe(context)) });
    } catch (error) {
      if (!(error instanceof WikiError)) throw error;
      checks.push({ name, state: 'problem', detail: error.message, fix: error.hint });
    }
  }
  return checks;
}

/** Runs further probes only where the one that they rest on found no problem. */
async function examineFrom(context: Context, first: Probe, further: () => Probe[]): Promise<Check[]> {
  const checks = await examine(context, [first]);
  return checks[0]?.state === 'problem' ? checks : [...checks, ...(await examine(context, further()))];
}

export default reading({
  summary: 'Say what is set up, what is not, and how to fix it',
  group: 'Set up',
  examples: ['doctor'],
  input: {},
  anywhere: true,
  async run(_, context): Promise<{ checks: Check[] }> {
    if (context.isRemote) throw new WikiError('refused', 'Only the person can check this computer.');
    return {
      checks: [
        ...(await examineFrom(context, ['vault', vaultFolder], () => [
          ['index', searchIndex],
          ['ledger', ledger],
          ['agents', agentFiles],
        ])),
        ...(await examine(context, [['command', command]])),
        ...(await examineFrom(context, ['judge', judge], () => [...modelProbes(), ['recordings', recordings]])),
        ...(await examine(context, [['scans', scans]])),
      ],
    };
  },
  text: ({ checks }) =>
    checks
      .flatMap(({ name, state, detail, fix }) => [
        `${state.padEnd(8)}${name}: ${detail}`,
        ...(fix ? [`        ${fix}`] : []),
      ])
      .join('\n'),
  failed: ({ checks }) => checks.some(({ state }) => state === 'problem'),
});
