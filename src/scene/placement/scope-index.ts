// What queries see of a scope. A record is one collider or face as it was over a stretch of ticks: a change retires
// the record and makes a new one, and the old one stays until history forgets it. That is all the past needs to know
// about shapes, layers, switches and lifetimes.

import type { Model } from '../../geometry/form.js';
import { Kind } from '../../geometry/shapes.js';
import { Solid, type SolidRef } from '../../geometry/solid.js';
import type { Moment } from '../../history/clock.js';
import { Index } from '../../math/constants.js';
import { enlarged } from '../../math/list.js';
import type { Face } from '../../portals/face.js';
import { Tree } from '../../spatial/tree.js';
import type { AnyCollider } from '../collider.js';
import type { AnyEntity } from '../entity.js';
import { MovingIndex } from './moving-index.js';

/** The layout of a record, which starts with the 12 numbers of a `Solid`. */
export const enum Record {
  /** The layer, plus a `Role`. */
  Role = 12,
  /** It exists until just before `To`, and from `From`. The present need not read that one, so it comes last. */
  To = Role + 1,
  From = Role + 2,
  /** Rounded up to two cache lines. */
  Size = Role + 4,
}

export const enum Role {
  LayerMask = 31,
  Trigger = 32,
  Face = 64,
}

const NONE = -1;
/** This many records fit a processor's cache, so their order does not matter. */
const CACHED_RECORDS = 4096;

export class ScopeIndex {
  data: Float64Array = new Float64Array(0);
  readonly owners: (AnyCollider | Face | null)[] = [];
  /** The owners' entities, so that reporting a hit need not read the collider. */
  readonly entities: (AnyEntity | null)[] = [];
  readonly models: (Model | null)[] = [];
  /** Solid colliders at rest, triggers at rest, and portals' faces. The leaves of all three are records. */
  fixed = new Tree();
  triggers = new Tree();
  faces = new Tree();
  moving = new MovingIndex();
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

  /** Whether its resting colliders are too many for a processor's cache. */
  get isLarge(): boolean {
    return this.fixed.size > CACHED_RECORDS;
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
    this.entities[record] = 'entity' in owner ? owner.entity : null;
    this.models[record] = null;
    return record;
  }

  existsAt(record: number, { time }: Moment): boolean {
    const at = record * Record.Size;
    return this.data[at + Record.From] <= time && time < this.data[at + Record.To];
  }

  point(solid: SolidRef, record: number): SolidRef {
    const { data } = this;
    const at = (record * Record.Size) & Index.Any;
    const kind = data[at + Solid.Kind] | 0;
    if (solid.data !== data) solid.data = data;
    solid.at = at;
    solid.kind = kind;
    // Most solids have no model, and looking would cost a trip to memory.
    const model = kind >= Kind.Hull ? this.models[record] : null;
    if (solid.model !== model) solid.model = model;
    return solid;
  }

  commit(): void {
    if (this.fixed.commit() && this.isLarge) this.sortRecords();
    this.triggers.commit();
    this.faces.commit();
    this.moving.tree.commit();
  }

  /** Stores resting colliders in the order of the tree, so that a query finds its candidates close together in memory. */
  private sortRecords(): void {
    const places = this.planPlaces();
    this.moveRecords(places);
    this.fixed.renumber(places);
  }

  /** Per record, the number that it is to have. A retired record is known by its number, so it keeps that. */
  private planPlaces(): Int32Array {
    const { data, owners, fixed } = this;
    const places = new Int32Array(owners.length);
    const mayMove = new Uint8Array(owners.length);
    for (let record = 0; record < owners.length; record++) {
      places[record] = record;
      mayMove[record] = +(fixed.has(record) && data[record * Record.Size + Record.To] === Infinity);
    }
    let place = 0;
    for (const record of fixed.listLeaves()) {
      if (!mayMove[record]) continue;
      while (!mayMove[place]) place++;
      places[record] = place++;
    }
    return places;
  }

  /** It goes in the old order, in which the colliders lie in memory. */
  private moveRecords(places: Int32Array): void {
    const { data, owners, entities, models } = this;
    const oldData = data.slice(0, owners.length * Record.Size);
    const [oldOwners, oldEntities, oldModels] = [owners.slice(), entities.slice(), models.slice()];
    for (let source = 0; source < places.length; source++) {
      const target = places[source];
      if (target === source) continue;
      const from = source * Record.Size;
      const to = target * Record.Size;
      for (let field = 0; field < Record.Size; field++) data[to + field] = oldData[from + field];
      owners[target] = oldOwners[source];
      entities[target] = oldEntities[source];
      models[target] = oldModels[source];
      (oldOwners[source] as AnyCollider).record = target;
    }
  }

  free(record: number): void {
    if (this.fixed.has(record)) this.fixed.remove(record);
    if (this.triggers.has(record)) this.triggers.remove(record);
    if (this.faces.has(record)) this.faces.remove(record);
    this.owners[record] = this.entities[record] = null;
    this.models[record] = null;
    this.next[record] = this.firstFree;
    this.firstFree = record;
  }

  /** Gives back the storage of a large scope that has been emptied. Call it only when no record is retired or in a rig. */
  trim(): void {
    const { fixed, triggers, faces, owners } = this;
    if (owners.length <= CACHED_RECORDS || fixed.size + triggers.size + faces.size > 0) return;
    this.data = new Float64Array(0);
    this.next = new Int32Array(0);
    owners.length = this.entities.length = this.models.length = 0;
    this.firstFree = NONE;
    this.fixed = new Tree();
    this.triggers = new Tree();
    this.faces = new Tree();
    this.moving = new MovingIndex();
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
