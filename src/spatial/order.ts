// Puts a walk's entries in order, so that it takes the nearest first.
import { Stack, stack } from './stack.js';
import type { Walk } from './walk.js';

/** More entries than this are left as they are. Taking them out of turn again and again could fill the stack. */
const MOST_REORDERED = 128;

const { slots: SLOTS, distances: DISTANCES } = stack;

/** Sorts the entries from `first` on, so that the nearest is on top. */
export const order = (first: number, top: number): void => {
  const slots = SLOTS;
  const distances = DISTANCES;
  for (let next = first + 1; next < top; next++) {
    const slot = slots[next & Stack.Last];
    const distance = distances[next & Stack.Last];
    let place = next & Stack.Last;
    for (; place > first && distances[(place - 1) & Stack.Last] < distance; place = (place - 1) & Stack.Last) {
      slots[place] = slots[(place - 1) & Stack.Last];
      distances[place] = distances[(place - 1) & Stack.Last];
    }
    slots[place] = slot;
    distances[place] = distance;
  }
};

/** Puts only the nearest of them on top. A tie goes to the earliest, as a node's large leaves come first. */
export const liftNearest = (first: number, top: number): void => {
  const slots = SLOTS;
  const distances = DISTANCES;
  const last = (top - 1) & Stack.Last;
  let nearest = first & Stack.Last;
  let least = distances[nearest];
  for (let entry = (first + 1) & Stack.Last; entry < top; entry = (entry + 1) & Stack.Last) {
    // By arithmetic, as a branch would be a coin toss.
    nearest ^= (nearest ^ entry) & (0 - +(distances[entry] < least));
    least = Math.min(least, distances[entry]);
  }
  const slot = slots[nearest & Stack.Last];
  slots[nearest & Stack.Last] = slots[last];
  distances[nearest & Stack.Last] = distances[last];
  slots[last] = slot;
  distances[last] = least;
};

/** If a walk's limit has shrunk, drops the entries beyond it, and sorts the rest together, whichever nodes they came from. */
export function reorder(walk: Walk): void {
  const slots = SLOTS;
  const distances = DISTANCES;
  const { bottom, top, limit } = walk;
  if (limit >= walk.orderedWithin || top - bottom > MOST_REORDERED) return;
  walk.orderedWithin = limit;
  let kept = bottom & Stack.Last;
  for (let entry = kept; entry < top; entry = (entry + 1) & Stack.Last) {
    const distance = distances[entry];
    slots[kept] = slots[entry];
    distances[kept] = distance;
    kept = (kept + +(distance <= limit)) & Stack.Last;
  }
  walk.top = kept;
  order(bottom, kept);
}
