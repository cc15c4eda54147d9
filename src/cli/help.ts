import { GROUPS, type Operation } from '../operations/operation.js';
import { inputSchema } from '../operations/run.js';
import { loadOperation, OPERATION_NAMES } from '../operations/table.js';
import { type PlainSchema, plainSchema } from '../tasks/schema.js';
import { inputsOf, spelling } from './arguments.js';

const SHELL_HELP: [string, string][] = [
  ['--root DIR', 'The vault. The default is LLMWIKI_ROOT, or the nearest vault upwards'],
  ['--pages DIR', 'The page folder within it (default wiki)'],
  ['--json', 'Print the result as JSON'],
];

/** More would push every description off the screen, so they follow their own. */
const MOST_INLINE_CHOICES = 4;
const DATE_INPUTS = ['today', 'asOf', 'since', 'until', 'date', 'last'];

const MCP = { name: 'mcp', group: 'Set up', summary: 'Serve the wiki to an agent over MCP' };

function columns(rows: [string, string][]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}

function placeholder(input: string, { type, enum: words }: PlainSchema): string {
  if (DATE_INPUTS.includes(input)) return ' DATE';
  if (words) return words.length > MOST_INLINE_CHOICES ? ' NAME' : ` ${words.join('|')}`;
  return type === 'boolean' ? '' : type === 'integer' ? ' N' : ' VALUE';
}

export function usageLine(name: string, operation: Operation): string {
  const { required = [], properties = {} } = plainSchema(inputSchema(operation));
  const positionals = (operation.positionals ?? []).map((input) => {
    const word = spelling(operation, input) + (properties[input]?.type === 'array' ? '…' : '');
    return required.includes(input) ? word : `[${word}]`;
  });
  return ['llmwiki', name, ...(name === 'init' ? ['[DIR]'] : positionals)].join(' ');
}

/** Each input as the command line spells it, with its description. */
export function inputRows(operation: Operation): [string, string][] {
  return Object.entries(inputsOf(operation)).map(([input, schema]) => {
    const spelt = spelling(operation, input);
    const isFlag = spelt.startsWith('--');
    const { enum: words = [] } = schema;
    const choices = words.length > MOST_INLINE_CHOICES ? `. One of ${words.join(', ')}` : '';
    return [
      spelt + (isFlag ? placeholder(input, schema) : ''),
      (schema.description ?? '') + choices + (isFlag && schema.type === 'array' ? ' (may be repeated)' : ''),
    ];
  });
}

export function commandHelp(name: string, operation: Operation): string {
  return [
    `${operation.summary}.`,
    '',
    `Usage: ${usageLine(name, operation)} [options]`,
    '',
    ...columns([...inputRows(operation), ...SHELL_HELP]),
    '',
    'Examples:',
    ...operation.examples.map((example) => `  llmwiki ${example}`),
  ].join('\n');
}

export async function programHelp(): Promise<string> {
  const operations = await Promise.all(OPERATION_NAMES.map(async (name) => ({ name, ...(await loadOperation(name)) })));
  const groups = GROUPS.flatMap((group) => {
    const members = [...operations, MCP].filter((operation) => operation.group === group);
    return members.length > 0
      ? ['', `${group}:`, ...columns(members.map(({ name, summary }) => [name.padEnd(12), summary]))]
      : [];
  });
  return [
    'llmwiki compiles your sources into a linked wiki and answers with evidence.',
    '',
    'Usage: llmwiki COMMAND [options]',
    ...groups,
    '',
    'For every command:',
    ...columns([
      ...SHELL_HELP,
      ['--today DATE', 'The day to count as today'],
      ['--dry-run', 'On a write: show the diff and write nothing'],
    ]),
    '',
    'Run `llmwiki COMMAND --help` for its options and examples.',
  ].join('\n');
}
