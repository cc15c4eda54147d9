import { remembered } from '../../remembered.js';
import type { Traits } from './traits.js';

/** Another item, by its position, and the cosine of the two. */
export type Likeness = [other: number, cosine: number];

/** Each item is compared with at most this many others for each trait, which keeps the work linear. */
const COMPARED = 40;
const NEIGHBOURS = 8;
export const LEAST_LIKENESS = 0.04;
/** Where there are too many groups, a fainter likeness is enough to join two, but not a lone page to one. */
export const FAINT_LIKENESS = 0.008;

/** Items as unit vectors, twice: each item's traits one after another, and each trait's items one after another. */
interface Vectors {
  /** For each trait of each item, that trait's number and its place in `holders`. */
  traits: Uint32Array;
  places: Uint32Array;
  /** Where each trait's items start, and at the end their number. */
  starts: Uint32Array;
  holders: Uint32Array;
  values: Float64Array;
}

/** A rare trait counts for more. The arrays are flat, since a large vault has millions of these numbers. */
function vectorsOf(items: Traits[]): Vectors {
  const total = items.reduce((sum, { size }) => sum + size, 0);
  const numbers = new Map<string, number>();
  const counts: number[] = [];
  const [traits, places, holders] = [new Uint32Array(total), new Uint32Array(total), new Uint32Array(total)];
  let at = 0;
  for (const item of items) {
    for (const key of item.keys()) {
      const trait = remembered(numbers, key, () => counts.push(0) - 1);
      traits[at] = trait;
      places[at++] = (counts[trait] as number)++;
    }
  }
  const starts = new Uint32Array(counts.length + 1);
  for (const [trait, count] of counts.entries()) starts[trait + 1] = (starts[trait] as number) + count;
  const values = new Float64Array(total);
  at = 0;
  for (const [index, item] of items.entries()) {
    let squares = 0;
    for (const { weight } of item.values()) {
      const trait = traits[at] as number;
      const place = (places[at] as number) + (starts[trait] as number);
      const value = weight * Math.log(1 + items.length / (counts[trait] as number));
      places[at++] = place;
      holders[place] = index;
      values[place] = value;
      squares += value ** 2;
    }
    for (const place of places.subarray(at - item.size, at)) (values[place] as number) /= Math.sqrt(squares);
  }
  return { traits, places, starts, holders, values };
}

/** For each item, the others that are most like it, the closest first. */
export function closestItems(items: Traits[], least = LEAST_LIKENESS): Likeness[][] {
  const { traits, places, starts, holders, values } = vectorsOf(items);
  // One array serves every item in turn, since this loop is most of the time that drawing maps takes.
  const cosines = new Float64Array(items.length);
  let at = 0;
  return items.map(({ size }, item) => {
    const met: number[] = [];
    for (const last = at + size; at < last; at++) {
      const [trait, place] = [traits[at] as number, places[at] as number];
      const end = starts[trait + 1] as number;
      const from = Math.max(starts[trait] as number, Math.min(place - COMPARED / 2, end - COMPARED));
      for (let index = from; index < Math.min(end, from + COMPARED); index++) {
        const other = holders[index] as number;
        const before = cosines[other] as number;
        if (before === 0) met.push(other);
        cosines[other] = before + (values[place] as number) * (values[index] as number);
      }
    }
    const close: Likeness[] = [];
    for (const other of met) {
      const cosine = cosines[other] as number;
      if (other !== item && cosine >= least) close.push([other, cosine]);
      cosines[other] = 0;
    }
    return close.sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, NEIGHBOURS);
  });
}
