// What queries see of a scope. A record is one collider or face as it was over a stretch of ticks: a change retires
// the record and makes a new one, and the old one stays until history forgets it. That is all the past needs to know
// about shapes, layers, switches and lifetimes.
import type { Model } from '../../geometry/form.js';
import type { SolidRef } from '../../geometry/solid.js';
import { enlarged } from '../../math/list.js';
import type { Face } from '../../portals/face.js';
import { Tree } from '../../spatial/tree.js';
import type { AnyCollider } from '../collider.js';
import { MovingIndex } from './moving-index.js';

/** The layout of a record, which starts with the 12 numbers of a `Solid`. */
export const enum Record {
  /** The layer, plus a `Role`. */
  Role = 12,
  /** It exists from this time and until just before the next. */
  From = Role + 1,
  To = Role + 2,
  /** Its owner's serial number. */
  Serial = Role + 3,
  Size = Role + 4,
}

export const enum Role {
  LayerMask = 31,
  Trigger = 32,
  Face = 64,
}

const NONE = -1;

export class ScopeIndex {
  data = new Float64Array(0);
  readonly owners: (AnyCollider | Face | null)[] = [];
  readonly models: (Model | null)[] = [];
  /** Colliders at rest. Faces are here too, so that a ray finds them in the same walk. Leaves are records. */
  readonly fixed = new Tree();
  /** The faces alone, for shapes and bodies. */
  readonly faces = new Tree();
  readonly moving = new MovingIndex();
  /** Whether it is on the list of those with leaves to commit, and on that of those with upkeep to do. */
  uncommitted = false;
  busy = false;

  /** Links the free records, and separately the retired ones from oldest to newest. */
  private next = new Int32Array(0);
  private firstFree = NONE;
  private firstRetired = NONE;
  private lastRetired = NONE;

  get hasRetired(): boolean {
    return this.firstRetired !== NONE;
  }

  /** Makes a record for the caller to fill in. */
  allocate(owner: AnyCollider | Face): number {
    let record = this.firstFree;
    if (record !== NONE) this.firstFree = this.next[record];
    else record = this.owners.length;
    if (record === this.next.length) {
      this.next = enlarged(this.next, 4);
      this.data = enlarged(this.data, this.next.length * Record.Size);
    }
    this.owners[record] = owner;
    this.models[record] = null;
    return record;
  }

  point(solid: SolidRef, record: number): SolidRef {
    solid.data = this.data;
    solid.at = record * Record.Size;
    solid.model = this.models[record];
    return solid;
  }

  free(record: number): void {
    if (this.fixed.has(record)) this.fixed.remove(record);
    if (this.faces.has(record)) this.faces.remove(record);
    this.owners[record] = null;
    this.models[record] = null;
    this.next[record] = this.firstFree;
    this.firstFree = record;
  }

  /** Frees a record once its end has left history. */
  freeLater(record: number): void {
    this.next[record] = NONE;
    if (this.firstRetired === NONE) this.firstRetired = record;
    else this.next[this.lastRetired] = record;
    this.lastRetired = record;
  }

  freeForgotten(oldestTick: number): void {
    while (this.firstRetired !== NONE && this.data[this.firstRetired * Record.Size + Record.To] <= oldestTick) {
      const record = this.firstRetired;
      this.firstRetired = this.next[record];
      this.free(record);
    }
  }
}
