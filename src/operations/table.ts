import type { Operation } from './operation.js';

/**
 * Every operation, behind the command line, the library, MCP and the viewer. Each is loaded when it is first used,
 * so a question never pays for the code that ingests.
 */
export const OPERATIONS = {
  init: () => import('./init.js'),
  ingest: () => import('./ingest.js'),
  recall: () => import('./recall.js'),
  status: () => import('./status.js'),

  search: () => import('./search.js'),
  read: () => import('./read.js'),

  add: () => import('./add.js'),
  tasks: () => import('./tasks.js'),
  submit: () => import('./submit.js'),

  history: () => import('./history.js'),
  undo: () => import('./undo.js'),
  weekly: () => import('./weekly.js'),
  session: () => import('./session.js'),
  watch: () => import('./watch.js'),
  doctor: () => import('./doctor.js'),
  hook: () => import('./hook.js'),
  transcribe: () => import('./transcribe.js'),
  minutes: () => import('./minutes.js'),
  key: () => import('./key.js'),
  cost: () => import('./cost.js'),
  ask: () => import('./ask.js'),
  consolidate: () => import('./consolidate.js'),
  release: () => import('./release.js'),
  promote: () => import('./promote.js'),
  supersede: () => import('./supersede.js'),
  confirm: () => import('./confirm.js'),
  done: () => import('./done.js'),
  correct: () => import('./correct.js'),
  retract: () => import('./retract.js'),
  resolve: () => import('./resolve.js'),
  review: () => import('./review.js'),
  why: () => import('./why.js'),
  changes: () => import('./changes.js'),
  topics: () => import('./topics.js'),
  claims: () => import('./claims.js'),
  serve: () => import('./serve.js'),
  'print-config': () => import('./print-config.js'),
  adopt: () => import('./adopt.js'),
  confidence: () => import('./confidence.js'),
  decay: () => import('./decay.js'),
  rename: () => import('./rename.js'),
  merge: () => import('./merge.js'),
  pack: () => import('./pack.js'),
  expand: () => import('./expand.js'),
  export: () => import('./export.js'),
  moc: () => import('./moc.js'),
  note: () => import('./note.js'),
  lint: () => import('./lint.js'),
};

export type OperationName = keyof typeof OPERATIONS;
export const OPERATION_NAMES = Object.keys(OPERATIONS) as OperationName[];

export function isOperationName(name: string): name is OperationName {
  return Object.hasOwn(OPERATIONS, name);
}

export async function loadOperation(name: OperationName): Promise<Operation> {
  return (await OPERATIONS[name]()).default as Operation;
}
