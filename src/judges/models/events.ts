import * as v from 'valibot';

/** The last event of a given shape in a program's output, which is JSON lines with the odd warning among them. */
export function lastEvent<Event>(output: string, shape: v.GenericSchema<unknown, Event>): Event | undefined {
  const events = output.split('\n').flatMap((line): unknown => {
    try {
      return JSON.parse(line);
    } catch {
      return [];
    }
  });
  const event = events.findLast((candidate) => v.is(shape, candidate));
  return event === undefined ? undefined : v.parse(shape, event);
}

export const TOKEN_COUNT = v.nullish(v.number(), 0);
