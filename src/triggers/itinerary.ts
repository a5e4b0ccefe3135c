import { List } from '../math/list.js';
import type { Visit } from './visits.js';

/** A mark that the log never reaches. */
export const NO_MARK = 0x3fffffff;

/** One visitor's visits, and how far along its path the latest step's calls have come. */
export class Itinerary {
  readonly visits = new List<Visit>();
  /** The log's mark at its first call. If a handler has sent it elsewhere since, it never came to the later volumes. */
  cutFrom = NO_MARK;
  /** When it met the volume of its latest enter. Those that it met at the same moment are spared. */
  reachedAt = NaN;
  /** Whether a handler has switched it off. The rest of its path was then an earlier life's. */
  hasVanished = false;

  /** How many enters may be due, with those of volumes that went over it and those that were called off. */
  countArrivals(): number {
    let count = 0;
    for (let i = 0; i < this.visits.length; i++) if (!this.visits.at(i).settledInside) count++;
    return count;
  }
}

const isLater = (a: Visit, b: Visit): boolean =>
  a.passedAt > b.passedAt || (a.passedAt === b.passedAt && a.zone.serial > b.zone.serial);

function sink(heap: List<Visit>, from: number, length: number): void {
  const visit = heap.at(from);
  let at = from;
  for (let child = 2 * at + 1; child < length; child = 2 * at + 1) {
    if (child + 1 < length && isLater(heap.at(child + 1), heap.at(child))) child++;
    if (!isLater(heap.at(child), visit)) break;
    heap.set(at, heap.at(child));
    at = child;
  }
  heap.set(at, visit);
}

/** Puts visits in the order of the path, and the older volume first in a tie. It is a heapsort, since `Array.sort` makes garbage. */
export function sortByArrival(visits: List<Visit>): void {
  for (let i = (visits.length >> 1) - 1; i >= 0; i--) sink(visits, i, visits.length);
  for (let last = visits.length - 1; last > 0; last--) {
    const latest = visits.at(0);
    visits.set(0, visits.at(last));
    visits.set(last, latest);
    sink(visits, 0, last);
  }
}
