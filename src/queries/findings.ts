import { Contact } from '../geometry/contact.js';
import type { Face } from '../portals/face.js';
import type { AnyCollider } from '../scene/collider.js';
import { Leg } from './leg.js';

const NO_LEG = new Leg();

/** A contact with a collider or a face. */
export class Finding {
  readonly contact = new Contact();
  leg = NO_LEG;
  collider: AnyCollider | null = null;
  face: Face | null = null;
  flags = 0;
  /** Settles a tie in distance, so that the answer never depends on the shape of a tree. */
  rank = NaN;
}

function isFarther(a: Finding, b: Finding): boolean {
  return a.contact.distance > b.contact.distance || (a.contact.distance === b.contact.distance && a.rank > b.rank);
}

/** Keeps the nearest findings of a query, however many it wants, in a heap with the farthest on top. */
export class Findings {
  count = 0;
  capacity = 1;
  /** Nothing beyond this distance is wanted. */
  limit = NaN;
  /** Where a test writes. `keep` takes it in. */
  next = new Finding();
  private readonly heap = [new Finding()];

  at(index: number): Finding {
    return this.heap[index];
  }

  keep(): void {
    const { heap, next } = this;
    if (this.count < this.capacity) {
      if (this.count === heap.length) heap.push(new Finding());
      let place = this.count++;
      this.next = heap[place];
      for (; place > 0 && isFarther(next, heap[(place - 1) >> 1]); place = (place - 1) >> 1)
        heap[place] = heap[(place - 1) >> 1];
      heap[place] = next;
    } else if (isFarther(heap[0], next)) {
      this.next = heap[0];
      this.sink(next, this.count);
    }
    if (this.count === this.capacity) this.limit = heap[0].contact.distance;
  }

  /** Takes the farthest one off the heap, and leaves it just past the end. */
  dropFarthest(): void {
    const { heap } = this;
    const farthest = heap[0];
    const last = --this.count;
    this.sink(heap[last], last);
    heap[last] = farthest;
  }

  /** Orders them nearest first, after which it is no longer a heap. */
  sort(): void {
    const { count } = this;
    while (this.count > 1) this.dropFarthest();
    this.count = count;
  }

  /** Puts a finding in place of the top and lets it sink among the first `count`. */
  private sink(finding: Finding, count: number): void {
    const { heap } = this;
    let place = 0;
    for (let child = 1; child < count; child = 2 * place + 1) {
      if (child + 1 < count && isFarther(heap[child + 1], heap[child])) child++;
      if (!isFarther(heap[child], finding)) break;
      heap[place] = heap[child];
      place = child;
    }
    heap[place] = finding;
  }
}
