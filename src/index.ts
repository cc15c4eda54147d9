export { type ErrorCode, WikiError } from './errors.js';
export type { Extraction } from './memory/extraction.js';
export {
  type CallOptions,
  type InputOf,
  openWiki,
  type ResultOf,
  type Wiki,
  type WikiOptions,
} from './operations/open-wiki.js';
export type { Task } from './tasks/task.js';
