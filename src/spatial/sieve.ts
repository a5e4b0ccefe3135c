// A sieve tests a box against all of a node's slots at once. The node's own box is cut into bins along each axis, and
// each bin has a mask of the slots that have started by there and one of those that have not finished before it. Six
// masks ANDed together leave the few slots that a box may touch. A sieve is made when a walk first needs it.
import { Node, type Nodes, Sieve, Slot } from './nodes.js';

export const enum Bins {
  /** How many lie across a node's box: a little under their number, so that its far side falls in the last. */
  Span = 15.99,
}

export const enum Mask {
  /** Stands for the slots that a node's sieve will let through. */
  Unsifted = -1,
}

/** Testing this many slots is quicker than sifting them. */
const FEW = 4;

function makeSieve(nodes: Nodes, holder: number, node: number): void {
  const { boxes, links } = nodes;
  const end = nodes.endOf(node);
  for (let axis = 0; axis < 3; axis++) {
    const started = node + Node.Sieve + Sieve.StartedX + axis * Sieve.Bins;
    const unfinished = node + Node.Sieve + Sieve.UnfinishedX + axis * Sieve.Bins;
    const origin = boxes[holder + Slot.MinX + axis];
    const scale = Bins.Span / (boxes[holder + Slot.MaxX + axis] - origin);
    for (let bin = 0; bin < Sieve.Bins; bin++) links[started + bin] = links[unfinished + bin] = 0;
    for (let slot = node + Node.Slots, bit = 1; slot < end; slot += Slot.Size, bit <<= 1) {
      links[started + (((boxes[slot + Slot.MinX + axis] - origin) * scale) & Sieve.LastBin)] |= bit;
      links[unfinished + (((boxes[slot + Slot.MaxX + axis] - origin) * scale) & Sieve.LastBin)] |= bit;
    }
    for (let up = started, down = unfinished + Sieve.LastBin, before = 0, after = 0; down >= unfinished; up++, down--) {
      before |= links[up];
      after |= links[down];
      links[up] = before;
      links[down] = after;
    }
  }
  links[node + Node.IsSieved] = 1;
}

/** The mask of all of a node's slots, if they are few. Else it makes sure that the node has a sieve. */
export function prepare(nodes: Nodes, links: Int32Array, holder: number, node: number): number {
  const count = links[node + Node.Count];
  if (count <= FEW) return ((1 << count) - 1) | 0;
  if (links[node + Node.IsSieved] === 0) makeSieve(nodes, holder, node);
  return Mask.Unsifted;
}

/**
 * A mask of at least the slots that a box touches, given the bins that its low and high corners fall in. It must touch
 * the node's box. Callers round to whole bins, so that no double crosses the call.
 */
export function sift(
  links: Int32Array,
  node: number,
  fromX: number,
  fromY: number,
  fromZ: number,
  toX: number,
  toY: number,
  toZ: number,
): number {
  const sieve = node + Node.Sieve;
  return (
    links[sieve + Sieve.UnfinishedX + fromX] &
    links[sieve + Sieve.UnfinishedY + fromY] &
    links[sieve + Sieve.UnfinishedZ + fromZ] &
    links[sieve + Sieve.StartedX + toX] &
    links[sieve + Sieve.StartedY + toY] &
    links[sieve + Sieve.StartedZ + toZ]
  );
}
