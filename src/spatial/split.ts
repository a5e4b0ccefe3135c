// Cuts a run of boxes in two by the surface area heuristic, estimated over a few bins per axis.
import { Slot, Words } from './nodes.js';

const MAX_BINS = 16;

/** Per axis, a row of slots: each bin's box, with its number of items in place of a child. */
const bins = new Words(3 * MAX_BINS * Slot.Size);
/** The cost of everything from a bin onward. */
const costAbove = new Float64Array(MAX_BINS);
/** Per axis, the lowest centre and the number of bins per unit. Centres are doubled throughout. */
const lowest = new Float64Array(3);
const binsPerUnit = new Float64Array(3);

function measureCenters({ boxes }: Words, start: number, end: number, binCount: number): void {
  for (let axis = 0; axis < 3; axis++) {
    let min = Infinity;
    let max = -Infinity;
    for (let item = start + axis; item < end; item += Slot.Size) {
      const center = boxes[item + Slot.MinX] + boxes[item + Slot.MaxX];
      min = Math.min(min, center);
      max = Math.max(max, center);
    }
    lowest[axis] = min;
    binsPerUnit[axis] = max > min ? (binCount * 0.9999) / (max - min) : 0;
  }
}

function fillBins({ boxes }: Words, start: number, end: number, axis: number, binCount: number): void {
  const { boxes: binBoxes, links: counts } = bins;
  const first = axis * MAX_BINS * Slot.Size;
  const origin = lowest[axis];
  const scale = binsPerUnit[axis];
  for (let bin = 0; bin < binCount; bin++) bins.clearSlot(first + bin * Slot.Size);
  for (let item = start; item < end; item += Slot.Size) {
    const center = boxes[item + Slot.MinX + axis] + boxes[item + Slot.MaxX + axis];
    const bin = first + (((center - origin) * scale) | 0) * Slot.Size;
    binBoxes[bin + Slot.MinX] = Math.min(binBoxes[bin + Slot.MinX], boxes[item + Slot.MinX]);
    binBoxes[bin + Slot.MinY] = Math.min(binBoxes[bin + Slot.MinY], boxes[item + Slot.MinY]);
    binBoxes[bin + Slot.MinZ] = Math.min(binBoxes[bin + Slot.MinZ], boxes[item + Slot.MinZ]);
    binBoxes[bin + Slot.MaxX] = Math.max(binBoxes[bin + Slot.MaxX], boxes[item + Slot.MaxX]);
    binBoxes[bin + Slot.MaxY] = Math.max(binBoxes[bin + Slot.MaxY], boxes[item + Slot.MaxY]);
    binBoxes[bin + Slot.MaxZ] = Math.max(binBoxes[bin + Slot.MaxZ], boxes[item + Slot.MaxZ]);
    counts[bin + Slot.Child]++;
  }
}

const best = { cost: NaN, axis: 0, bin: 0 };

/** Gathers bins from the top down, noting each cost, then from the bottom up, trying each cut. */
function findCheapestCut(axis: number, binCount: number): void {
  const { boxes, links } = bins;
  for (let upward = 0; upward < 2; upward++) {
    let minX = Infinity;
    let minY = Infinity;
    let minZ = Infinity;
    let maxX = -Infinity;
    let maxY = -Infinity;
    let maxZ = -Infinity;
    let count = 0;
    for (let step = 0; step < binCount - 1; step++) {
      const bin = upward ? step : binCount - 1 - step;
      const slot = (axis * MAX_BINS + bin) * Slot.Size;
      minX = Math.min(minX, boxes[slot + Slot.MinX]);
      minY = Math.min(minY, boxes[slot + Slot.MinY]);
      minZ = Math.min(minZ, boxes[slot + Slot.MinZ]);
      maxX = Math.max(maxX, boxes[slot + Slot.MaxX]);
      maxY = Math.max(maxY, boxes[slot + Slot.MaxY]);
      maxZ = Math.max(maxZ, boxes[slot + Slot.MaxZ]);
      count += links[slot + Slot.Child];
      const cost = count * ((maxX - minX) * (maxY - minY + maxZ - minZ) + (maxY - minY) * (maxZ - minZ));
      if (!upward) costAbove[bin] = cost;
      else if (cost + costAbove[bin + 1] < best.cost) {
        best.cost = cost + costAbove[bin + 1];
        best.axis = axis;
        best.bin = bin;
      }
    }
  }
}

function partition({ boxes, links }: Words, start: number, end: number): number {
  const { axis, bin } = best;
  const origin = lowest[axis];
  const scale = binsPerUnit[axis];
  let middle = start;
  for (let item = start; item < end; item += Slot.Size) {
    const center = boxes[item + Slot.MinX + axis] + boxes[item + Slot.MaxX + axis];
    if ((((center - origin) * scale) | 0) > bin) continue;
    for (let word = 0; word < Slot.Size; word++) {
      const held = links[item + word];
      links[item + word] = links[middle + word];
      links[middle + word] = held;
    }
    middle += Slot.Size;
  }
  return middle;
}

/** Reorders the slots from `start` to `end` into two groups, neither empty, and returns where the second begins. */
export function split(items: Words, start: number, end: number): number {
  const count = ((end - start) / Slot.Size) | 0;
  const binCount = Math.min(MAX_BINS, 2 + (count >> 1));
  best.cost = Infinity;
  measureCenters(items, start, end, binCount);
  for (let axis = 0; axis < 3; axis++) {
    if (binsPerUnit[axis] === 0) continue;
    fillBins(items, start, end, axis, binCount);
    findCheapestCut(axis, binCount);
  }
  // With all centres in one spot, any cut is as good as another.
  return best.cost < Infinity ? partition(items, start, end) : start + (count >> 1) * Slot.Size;
}
