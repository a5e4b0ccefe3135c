// Cuts a run of boxes in two by the surface area heuristic, estimated over a few bins per axis from a sample of the run.
import { ownLayout } from '../math/scratch.js';
import { Slot, type Words } from './nodes.js';

/** How much trouble to take over a cut. */
export const enum Care {
  /** For the many boxes of a mesh. */
  Some,
  Full,
}

const MAX_BINS = 16;
/** A run is judged by at least this many of its boxes, evenly spaced, and by one more in every so many. */
const SMALL_SAMPLE = 24;
const FULL_SAMPLE = 256;
const ONE_IN = 64;
/** Boxes of this share of their run's size decide what a cut costs, however few they are, so all of those count too. */
const LARGE_SHARE = 1 / 12;
const MAX_SAMPLE = 2048;

/** The boxes that a run is judged by, and how many each stands for. */
const sample = new Int32Array(MAX_SAMPLE);
const weights = new Int32Array(MAX_SAMPLE);
/** Per axis, a row of slots: each bin's box, with its number of items in place of a child. */
const binBoxes = new Float64Array(3 * MAX_BINS * Slot.Size);
/** The cost of everything from a bin onward. */
const costAbove = new Float64Array(MAX_BINS);
/** Per axis, the lowest centre and how far the highest is from it. Centres are doubled throughout. */
const lowest = new Float64Array(3);
const spread = new Float64Array(3);
const binsPerUnit = new Float64Array(3);
/** The best cut so far: the boxes whose centres are below `at` go first. */
const best = ownLayout({ cost: NaN, axis: 0, at: NaN });

/** @returns the size of the sample */
function takeSample(items: Words, start: number, end: number, around: Words, slot: number, least: number): number {
  const { boxes } = items;
  const count = ((end - start) / Slot.Size) | 0;
  // It is odd, as meshes repeat in twos and fours.
  const stride = (count / Math.min(MAX_SAMPLE / 4, least + count / ONE_IN)) | 1;
  let large = 0;
  for (let min = slot + Slot.MinX, max = slot + Slot.MaxX; min < slot + Slot.MaxX; min++, max++)
    large += (around.boxes[max] - around.boxes[min]) * LARGE_SHARE;
  let taken = 0;
  for (let item = start, turn = 0; item < end; item = (item + Slot.Size) | 0) {
    const width = boxes[(item + Slot.MaxX) | 0] - boxes[(item + Slot.MinX) | 0];
    const height = boxes[(item + Slot.MaxY) | 0] - boxes[(item + Slot.MinY) | 0];
    const isLarge = width + height + boxes[(item + Slot.MaxZ) | 0] - boxes[(item + Slot.MinZ) | 0] > large;
    if (!isLarge && turn-- > 0) continue;
    if (!isLarge) turn = stride - 1;
    sample[taken] = item;
    weights[taken++] = isLarge ? 1 : stride;
    // The rest of the room is kept for the evenly spaced ones.
    if (taken === MAX_SAMPLE / 2) large = 1 / 0;
  }
  return taken;
}

function measureCenters({ boxes }: Words, size: number): void {
  let minX = Infinity;
  let minY = Infinity;
  let minZ = Infinity;
  let maxX = -Infinity;
  let maxY = -Infinity;
  let maxZ = -Infinity;
  for (let i = 0; i < size; i++) {
    const item = sample[i];
    const x = boxes[(item + Slot.MinX) | 0] + boxes[(item + Slot.MaxX) | 0];
    const y = boxes[(item + Slot.MinY) | 0] + boxes[(item + Slot.MaxY) | 0];
    const z = boxes[(item + Slot.MinZ) | 0] + boxes[(item + Slot.MaxZ) | 0];
    minX = Math.min(minX, x);
    minY = Math.min(minY, y);
    minZ = Math.min(minZ, z);
    maxX = Math.max(maxX, x);
    maxY = Math.max(maxY, y);
    maxZ = Math.max(maxZ, z);
  }
  lowest[0] = minX;
  lowest[1] = minY;
  lowest[2] = minZ;
  spread[0] = maxX - minX;
  spread[1] = maxY - minY;
  spread[2] = maxZ - minZ;
}

/** Sorts the sample into the bins of all three axes in one pass. */
function fillBins({ boxes }: Words, size: number, binCount: number): void {
  for (let axis = 0; axis < 3; axis++) {
    binsPerUnit[axis] = spread[axis] > 0 ? (binCount * 0.9999) / spread[axis] : 0;
    for (let bin = axis * MAX_BINS * Slot.Size, left = binCount; left > 0; left--, bin += Slot.Size) {
      binBoxes[bin + Slot.MinX] = binBoxes[bin + Slot.MinY] = binBoxes[bin + Slot.MinZ] = Infinity;
      binBoxes[bin + Slot.MaxX] = binBoxes[bin + Slot.MaxY] = binBoxes[bin + Slot.MaxZ] = -Infinity;
      binBoxes[bin + Slot.Child] = 0;
    }
  }
  for (let i = 0; i < size; i++) {
    const item = sample[i];
    const minX = boxes[item + Slot.MinX];
    const minY = boxes[item + Slot.MinY];
    const minZ = boxes[item + Slot.MinZ];
    const maxX = boxes[item + Slot.MaxX];
    const maxY = boxes[item + Slot.MaxY];
    const maxZ = boxes[item + Slot.MaxZ];
    const weight = weights[i];
    for (let axis = 0; axis < 3; axis++) {
      const center = axis === 0 ? minX + maxX : axis === 1 ? minY + maxY : minZ + maxZ;
      const bin = (axis * MAX_BINS + (((center - lowest[axis]) * binsPerUnit[axis]) & (MAX_BINS - 1))) * Slot.Size;
      binBoxes[bin + Slot.MinX] = Math.min(binBoxes[bin + Slot.MinX], minX);
      binBoxes[bin + Slot.MinY] = Math.min(binBoxes[bin + Slot.MinY], minY);
      binBoxes[bin + Slot.MinZ] = Math.min(binBoxes[bin + Slot.MinZ], minZ);
      binBoxes[bin + Slot.MaxX] = Math.max(binBoxes[bin + Slot.MaxX], maxX);
      binBoxes[bin + Slot.MaxY] = Math.max(binBoxes[bin + Slot.MaxY], maxY);
      binBoxes[bin + Slot.MaxZ] = Math.max(binBoxes[bin + Slot.MaxZ], maxZ);
      binBoxes[bin + Slot.Child] += weight;
    }
  }
}

/** Gathers bins from the top down, noting each cost, then from the bottom up, trying each cut. */
function findCheapestCut(axis: number, binCount: number): void {
  for (let upward = 0; upward < 2; upward++) {
    let minX = Infinity;
    let minY = Infinity;
    let minZ = Infinity;
    let maxX = -Infinity;
    let maxY = -Infinity;
    let maxZ = -Infinity;
    let count = 0;
    for (let step = 0; step < binCount - 1; step++) {
      const bin = (upward ? step : binCount - 1 - step) & (MAX_BINS - 1);
      const slot = (axis * MAX_BINS + bin) * Slot.Size;
      minX = Math.min(minX, binBoxes[slot + Slot.MinX]);
      minY = Math.min(minY, binBoxes[slot + Slot.MinY]);
      minZ = Math.min(minZ, binBoxes[slot + Slot.MinZ]);
      maxX = Math.max(maxX, binBoxes[slot + Slot.MaxX]);
      maxY = Math.max(maxY, binBoxes[slot + Slot.MaxY]);
      maxZ = Math.max(maxZ, binBoxes[slot + Slot.MaxZ]);
      count += binBoxes[slot + Slot.Child];
      const cost = count * ((maxX - minX) * (maxY - minY + maxZ - minZ) + (maxY - minY) * (maxZ - minZ));
      if (!upward) costAbove[bin] = cost;
      else if (cost + costAbove[bin + 1] < best.cost) {
        best.cost = cost + costAbove[bin + 1];
        best.axis = axis;
        best.at = lowest[axis] + ((bin + 1) * spread[axis]) / binCount;
      }
    }
  }
}

/** Works inward from both ends, so that only boxes on the wrong side are moved. */
function partition({ boxes, links }: Words, start: number, end: number): number {
  const { axis, at } = best;
  const min = Slot.MinX + axis;
  const max = Slot.MaxX + axis;
  let low = start;
  let high = end - Slot.Size;
  for (;;) {
    while (low <= high && boxes[(low + min) | 0] + boxes[(low + max) | 0] < at) low = (low + Slot.Size) | 0;
    while (low < high && boxes[(high + min) | 0] + boxes[(high + max) | 0] >= at) high = (high - Slot.Size) | 0;
    if (low >= high) return low;
    for (let word = 0; word < Slot.Size; word++) {
      const held = links[(low + word) | 0];
      links[(low + word) | 0] = links[(high + word) | 0];
      links[(high + word) | 0] = held;
    }
    low = (low + Slot.Size) | 0;
    high = (high - Slot.Size) | 0;
  }
}

/**
 * Reorders the slots from `start` to `end` into two groups, neither empty, and returns where the second begins.
 * @param around has the box around them all in `slot`
 */
export function split(items: Words, start: number, end: number, around: Words, slot: number, care: Care): number {
  const count = ((end - start) / Slot.Size) | 0;
  const least = care === Care.Full ? FULL_SAMPLE : SMALL_SAMPLE;
  const size = count > 2 * least ? takeSample(items, start, end, around, slot, least) : count;
  for (let i = 0; size === count && i < count; i++) {
    sample[i] = start + i * Slot.Size;
    weights[i] = 1;
  }
  measureCenters(items, size);
  best.at = -Infinity;
  best.cost = Infinity;
  const binCount = Math.min(MAX_BINS, care === Care.Full ? 2 + (count >> 1) : 4 + (count >> 4));
  fillBins(items, size, binCount);
  for (let axis = 0; axis < 3; axis++) if (spread[axis] > 0) findCheapestCut(axis, binCount);
  const middle = partition(items, start, end);
  // With all centres in one spot, any cut is as good as another.
  return middle > start && middle < end ? middle : start + (count >> 1) * Slot.Size;
}
