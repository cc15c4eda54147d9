import * as v from 'valibot';

/** The last event of a given shape in a program's output, which is JSON lines with the odd warning among them. */
export function lastEvent<Event>(output: string, shape: v.GenericSchema<unknown, Event>): Event | undefined {
  const line = v.pipe(v.string(), v.parseJson(), shape);
  const last = output.split('\n').findLast((text) => v.is(line, text));
  return last === undefined ? undefined : v.parse(line, last);
}

export const TOKEN_COUNT = v.nullish(v.number(), 0);
