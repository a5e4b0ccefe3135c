import { List } from '../../math/list.js';
import type { AnyEntity } from '../../scene/entity.js';

/** The first so many places are searched, so that a volume with few visitors at a time keeps no notes on them. */
const FEW = 16;

/** A list of visitors in which finding one takes no longer among many. */
export class VisitorList<T extends AnyEntity> {
  /** Read it freely. A visitor is put in only by `set`. */
  readonly list = new List<T | null>();
  /** Where each was last put. Old notes stay, since deleting them would make garbage as the map shrinks and grows. */
  private readonly places = new WeakMap<T, number>();

  /** Puts a visitor in a place, by default a new one at the end. */
  set(visitor: T, place = this.list.length): void {
    if (place < this.list.length) this.list.set(place, visitor);
    else this.list.push(visitor);
    if (place >= FEW) this.places.set(visitor, place);
  }

  /** A visitor's place, or -1. */
  indexOf(visitor: T): number {
    for (let i = 0; i < FEW && i < this.list.length; i++) if (this.list.at(i) === visitor) return i;
    const place = this.places.get(visitor) ?? 0;
    return this.list.at(place) === visitor ? place : -1;
  }

  /** Removes a visitor by moving the last into its place, and returns that place, or -1. */
  remove(visitor: T): number {
    const place = this.indexOf(visitor);
    if (place < 0) return place;
    const last = this.list.pop() as T;
    if (place < this.list.length) this.set(last, place);
    return place;
  }
}
