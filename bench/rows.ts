/** One figure beside its target. A figure with no target has an empty one. */
export interface Row {
  measure: string;
  value: string;
  target: string;
  met: boolean;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The median time of some work in milliseconds, over one run for each item. */
export async function medianTime<Item>(items: Item[], work: (item: Item) => unknown): Promise<number> {
  const times: number[] = [];
  for (const item of items) {
    const started = performance.now();
    await work(item);
    times.push(performance.now() - started);
  }
  return median(times);
}

export function table(rows: Row[]): string {
  const lines = rows.map(({ measure, value, target, met }) => [
    measure,
    value,
    target,
    target && (met ? 'yes' : '**no**'),
  ]);
  return [['Measure', 'Value', 'Target', 'Met'], ['---', '---', '---', '---'], ...lines]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}
