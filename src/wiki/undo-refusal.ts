import { WikiError } from '../errors.js';
import type { Command, FileChange } from '../vault/journal.js';

/** The commands that came after the one to undo and still stand. */
export interface Later {
  isEmpty: boolean;
  /** What they did to a file, the newest first. */
  changesTo(path: string): (FileChange & { command: Command })[];
  /** A file as this caller may be told of it. */
  nameOf(path: string): string;
}

/** Why a file stands in the way of an undo. */
export interface Obstacle {
  path: string;
  cause: string;
  /** Whether the undo could go ahead if the file held these bytes. */
  allows(bytes: Uint8Array | null): boolean;
}

const NAMED_CHANGES = 3;

function hint(later: Later, { path, allows }: Obstacle): string {
  const changes = later.changesTo(path);
  const blocking = changes.find(({ before, after }) => allows(before) && !allows(after))?.command;
  if (blocking)
    return `The later ${blocking.label} (${blocking.id}) did that. Run \`llmwiki undo ${blocking.id}\` first, or use \`retract\`.`;
  // These found the file in the way already, by a hand edit or by a change that was undone since.
  const suspects = changes.filter(({ after }) => !allows(after)).slice(0, NAMED_CHANGES);
  if (suspects.length === 0)
    return 'That edit was made outside llmwiki. Take it back or move it first, or use `retract`.';
  const named = suspects.map(({ command }) => `${command.label} (${command.id})`).join(', ');
  return `The file was changed later by ${named}, and perhaps by hand. Take that back first, or use \`retract\`.`;
}

/** The error for an undo that cannot be made, which names the change that is in its way. */
export function refusal(later: Later, obstacle: Obstacle): WikiError {
  const message = `Cannot undo: ${later.nameOf(obstacle.path)} ${obstacle.cause}.`;
  return new WikiError('conflict', message, `Nothing was changed. ${hint(later, obstacle)}`);
}
