// How far a moving volume can go before it may meet or leave each collider that stays put in its leaf. Until it leaves that
// leaf, it measures only those whose margins have run out.
import type { List } from '../math/list.js';
import type { AnyCollider } from '../scene/collider.js';
import type { ScopeIndex } from '../scene/placement/scope-index.js';

/** The layout of a margin. It holds no collider, which a volume that has stopped would keep alive for good. */
const enum Margin {
  Record,
  Id,
  /** It runs out when `gone` comes to this. */
  End,
  Size,
}

export class Margins {
  /** How far the volume has gone since they were cleared, and what that comes to when the first runs out. */
  gone = NaN;
  firstEnd = NaN;
  private readonly numbers = [0.5, 0.5, 0.5];
  private length = 0;

  clear(): void {
    this.length = this.gone = 0;
    this.firstEnd = 1 / 0;
  }

  add({ record, id }: AnyCollider, { toEdge }: { toEdge: number }): void {
    const { numbers, length } = this;
    numbers[length + Margin.Record] = record;
    numbers[length + Margin.Id] = id;
    numbers[length + Margin.End] = this.gone + toEdge;
    this.firstEnd = Math.min(this.firstEnd, this.gone + toEdge);
    this.length += Margin.Size;
  }

  /** Drops those that have run out, and lists their colliders. Returns false if one no longer has its record. */
  takeSpent({ owners }: ScopeIndex, spent: List<AnyCollider>): boolean {
    const { numbers, length } = this;
    this.length = 0;
    this.firstEnd = 1 / 0;
    for (let at = 0; at < length; at += Margin.Size) {
      if (numbers[at + Margin.End] > this.gone) {
        this.firstEnd = Math.min(this.firstEnd, numbers[at + Margin.End]);
        for (let field = 0; field < Margin.Size; field++) numbers[this.length++] = numbers[at + field];
        continue;
      }
      const collider = owners[numbers[at + Margin.Record] | 0] as AnyCollider | null;
      if (collider?.id !== numbers[at + Margin.Id]) return false;
      spent.push(collider);
    }
    return true;
  }
}
