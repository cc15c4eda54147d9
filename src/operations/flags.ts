import { type ParseArgsConfig, parseArgs } from 'node:util';
import { explain, misused } from '../errors.js';

/** Reads a command's flags. Of Node's complaint only the first sentence is kept, as the rest is meant for programmers. */
export function parseFlags<Config extends ParseArgsConfig>(
  command: string,
  config: Config,
): ReturnType<typeof parseArgs<Config>> {
  try {
    return parseArgs(config);
  } catch (error) {
    throw misused(command, `${explain(error).split(/\.\s|\.$/)[0]}.`);
  }
}
