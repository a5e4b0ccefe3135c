import { Contact } from '../geometry/contact.js';
import type { Face } from '../portals/face.js';
import type { AnyCollider } from '../scene/collider.js';
import { Flag } from './hit.js';
import { Leg } from './leg.js';

const NO_LEG = new Leg();

/** A contact with a collider, a face or the edge of a band. */
export class Finding {
  readonly contact = new Contact();
  leg = NO_LEG;
  /** The collider's record in the leg's scope, unless a face was hit. */
  record = 0;
  face: Face | null = null;
  flags = 0;

  get subject(): AnyCollider | Face | Leg {
    if (this.flags === Flag.Truncated) return this.leg;
    return this.face ?? (this.leg.scope.index.owners[this.record] as AnyCollider);
  }

  /** In a tie the earlier leg wins; then starting inside, a face, a plain touch, a truncation. */
  get precedence(): number {
    return precedenceOf(this.leg.depth, this.flags);
  }
}

/** Of two hits at one distance, the one for which this is less comes first. */
export function precedenceOf(depth: number, flags: number): number {
  return 4 * depth + (flags & Flag.StartedInside ? 0 : flags & Flag.Aperture ? 1 : flags & Flag.Truncated ? 3 : 2);
}

/** Ties go to the older subject in the end, so that the answer never depends on the shape of a tree. */
function losesTie(a: Finding, b: Finding): boolean {
  return (a.precedence - b.precedence || a.subject.id - b.subject.id) > 0;
}

function isFarther(a: Finding, b: Finding): boolean {
  return a.contact.distance === b.contact.distance ? losesTie(a, b) : a.contact.distance > b.contact.distance;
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
  private dropFarthest(): void {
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
