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

/** Orders two legs of one depth by the faces that they came out of, the last first. */
function compareRoutes(a: Leg | null, b: Leg | null): number {
  if (a === b || a === null || b === null) return 0;
  return (a.entrance?.id ?? 0) - (b.entrance?.id ?? 0) || compareRoutes(a.previous, b.previous);
}

/** Ties go to the older subject and route, so that the answer never depends on the shape of a tree. */
function losesTie(a: Finding, b: Finding): boolean {
  return (a.precedence - b.precedence || a.subject.id - b.subject.id || compareRoutes(a.leg, b.leg)) > 0;
}

function isFarther(a: Finding, b: Finding): boolean {
  return a.contact.distance === b.contact.distance ? losesTie(a, b) : a.contact.distance > b.contact.distance;
}

/** So few findings are sorted one by one. */
const FEW = 12;
/** So are more, once they are dealt into piles by distance, unless a pile has more than this many. */
const TALLEST_PILE = 32;

/** Keeps the nearest findings of a query, however many it wants. Once it is full they are a heap, with the farthest first. */
export class Findings {
  count = 0;
  capacity = 1;
  /** Nothing beyond this distance is wanted. */
  limit = NaN;
  /** Those that are kept, and at least one more. */
  private readonly all = [new Finding()];
  private readonly undealt = this.all.slice();
  /** Per pile, where its next finding goes. */
  private piles = new Int32Array(0);

  at(index: number): Finding {
    return this.all[index];
  }

  /** Where a test writes. `keep` takes it in. */
  get next(): Finding {
    return this.all[this.count];
  }

  keep(): void {
    const { all, count } = this;
    if (count < this.capacity) {
      this.count = count + 1;
      if (count + 1 === all.length) all.push(new Finding());
      if (count + 1 < this.capacity) return;
      this.heapify();
    } else if (isFarther(all[0], all[count])) this.replaceFarthest(count);
    this.limit = all[0].contact.distance;
  }

  /** Orders them nearest first, after which no more may be kept. */
  sort(): void {
    const { all, count } = this;
    if (count > FEW && !this.deal()) {
      this.heapify();
      for (let last = count - 1; last > 0; last--) this.replaceFarthest(last);
      return;
    }
    for (let next = 1; next < count; next++) {
      const finding = all[next];
      let place = next;
      for (; place > 0 && isFarther(all[place - 1], finding); place--) all[place] = all[place - 1];
      all[place] = finding;
    }
  }

  /** Puts them roughly in order, in as many piles as there are findings. Returns false, with none moved, if they are too bunched. */
  private deal(): boolean {
    const { all, undealt, count } = this;
    if (this.piles.length <= count) this.piles = new Int32Array(2 * count);
    const { piles } = this;
    let farthest = 0;
    for (let i = 0; i < count; i++) {
      farthest = Math.max(farthest, all[i].contact.distance);
      undealt[i] = all[i];
      piles[i] = 0;
    }
    const scale = (count - 1) / farthest;
    piles[count] = 0;
    for (let i = 0; i < count; i++)
      if (++piles[((all[i].contact.distance * scale) | 0) + 1] > TALLEST_PILE) return false;
    for (let pile = 1; pile < count; pile++) piles[pile] += piles[pile - 1];
    for (let i = 0; i < count; i++) all[piles[(undealt[i].contact.distance * scale) | 0]++] = undealt[i];
    return true;
  }

  private heapify(): void {
    const { all, count } = this;
    for (let place = (count >> 1) - 1; place >= 0; place--) this.sink(all[place], place, count);
  }

  /** Swaps the farthest of a heap of `count` for the finding just past it. */
  private replaceFarthest(count: number): void {
    const { all } = this;
    const finding = all[count];
    all[count] = all[0];
    this.sink(finding, 0, count);
  }

  /** Puts a finding at a place in a heap of `count`, and lets it sink from there. */
  private sink(finding: Finding, from: number, count: number): void {
    const { all } = this;
    let place = from;
    for (let child = 2 * place + 1; child < count; child = 2 * place + 1) {
      if (child + 1 < count && isFarther(all[child + 1], all[child])) child++;
      if (!isFarther(all[child], finding)) break;
      all[place] = all[child];
      place = child;
    }
    all[place] = finding;
  }
}
