import type { Operation } from './operation.js';

/**
 * Every operation, behind the command line, the library, MCP and the viewer. Each is loaded when it is first used,
 * so a question never pays for the code that ingests.
 */
export const OPERATIONS = {
  init: () => import('./init.js'),
  ingest: () => import('./ingest.js'),
  recall: () => import('./recall.js'),
  ask: () => import('./ask.js'),
  consolidate: () => import('./consolidate.js'),
  status: () => import('./status.js'),

  search: () => import('./search.js'),
  read: () => import('./read.js'),
  why: () => import('./why.js'),
  changes: () => import('./changes.js'),
  claims: () => import('./claims.js'),
  topics: () => import('./topics.js'),
  expand: () => import('./expand.js'),
  pack: () => import('./pack.js'),
  serve: () => import('./serve.js'),
  export: () => import('./export.js'),

  add: () => import('./add.js'),
  tasks: () => import('./tasks.js'),
  submit: () => import('./submit.js'),
  cost: () => import('./cost.js'),

  review: () => import('./review.js'),
  resolve: () => import('./resolve.js'),
  retract: () => import('./retract.js'),
  correct: () => import('./correct.js'),
  done: () => import('./done.js'),
  confirm: () => import('./confirm.js'),
  supersede: () => import('./supersede.js'),
  promote: () => import('./promote.js'),
  rename: () => import('./rename.js'),
  merge: () => import('./merge.js'),
  release: () => import('./release.js'),

  note: () => import('./note.js'),
  session: () => import('./session.js'),
  weekly: () => import('./weekly.js'),
  moc: () => import('./moc.js'),
  lint: () => import('./lint.js'),
  decay: () => import('./decay.js'),
  confidence: () => import('./confidence.js'),
  adopt: () => import('./adopt.js'),
  watch: () => import('./watch.js'),
  history: () => import('./history.js'),
  undo: () => import('./undo.js'),

  transcribe: () => import('./transcribe.js'),
  minutes: () => import('./minutes.js'),

  doctor: () => import('./doctor.js'),
  'print-config': () => import('./print-config.js'),
  key: () => import('./key.js'),
  hook: () => import('./hook.js'),
};

export type OperationName = keyof typeof OPERATIONS;
export const OPERATION_NAMES = Object.keys(OPERATIONS) as OperationName[];

export function isOperationName(name: string): name is OperationName {
  return Object.hasOwn(OPERATIONS, name);
}

export async function loadOperation(name: OperationName): Promise<Operation> {
  return (await OPERATIONS[name]()).default as Operation;
}
