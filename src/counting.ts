/** "1 source", "1,200 sources". */
export function counted(count: number, noun: string): string {
  // Intl would load its locale data at the start of every command.
  return `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}

/** The first lines of a long listing, and how to get the rest. */
export function firstLines(lines: string[], most = 20): string[] {
  return lines.length > most
    ? [...lines.slice(0, most), `  … and ${lines.length - most} more (--json lists all)`]
    : lines;
}

/** How often each value occurs. */
export function tally<Value>(values: Iterable<Value>): Map<Value, number> {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** The key whose items weigh most. Of equal ones, the first. */
export function commonest<Item, Key>(
  items: Item[],
  key: (item: Item) => Key,
  weight: (item: Item) => number = () => 1,
): Key | undefined {
  const totals = new Map<Key, number>();
  for (const item of items) totals.set(key(item), (totals.get(key(item)) ?? 0) + weight(item));
  return [...totals].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Item[], key: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) if (!groups.get(key(item))?.push(item)) groups.set(key(item), [item]);
  return groups;
}
