// The tree of a scope's rigs. Within an epoch of a few ticks its leaves only grow, so at the end it holds every rig
// wherever that has been. A copy of it then serves those ticks, and the leaves shrink back to the present. A query of
// the past thus walks a tree as tight as the present's, by the same code.
import type { Clock, Moment } from '../../history/clock.js';
import { Bounds } from '../../math/bounds.js';
import { List } from '../../math/list.js';
import { Nodes } from '../../spatial/nodes.js';
import { Tree } from '../../spatial/tree.js';
import { Rig } from './rig.js';

export const EPOCH_TICKS = 8;

/** A rig that has gone this many of its own radii from where it was inserted looks for a better place in the tree. */
const WANDER = 3;

class Snapshot {
  readonly nodes = new Nodes();
  lastTick = 0;
}

const box = new Bounds();

export class MovingIndex {
  readonly tree = new Tree();
  /** By leaf. A snapshot may name one that has since been reused, which its times then rule out. */
  readonly rigs: Rig[] = [];
  readonly inUse = new List<Rig>();
  private readonly spareRigs = new List<Rig>();
  /** Oldest first. */
  private readonly snapshots = new List<Snapshot>();
  private spareSnapshot: Snapshot | null = null;
  private changed = false;

  /** Whether it holds no rig of any time. */
  get isEmpty(): boolean {
    return this.inUse.length === 0;
  }

  nodesAt({ time }: Moment): Nodes {
    const { snapshots } = this;
    let nodes = this.tree.nodes;
    for (let i = snapshots.length - 1; i >= 0 && snapshots.at(i).lastTick >= time; i--) nodes = snapshots.at(i).nodes;
    return nodes;
  }

  allocate(): Rig {
    const rig = this.spareRigs.length > 0 ? this.spareRigs.pop() : new Rig(this.rigs.length);
    this.rigs[rig.leaf] = rig;
    rig.place = this.inUse.length;
    this.inUse.push(rig);
    return rig;
  }

  insert(rig: Rig, bounds: Bounds): void {
    this.tree.add(rig.leaf, bounds);
    rig.insertedAt.copy(bounds.center);
    this.changed = true;
  }

  grow(rig: Rig): void {
    this.tree.grow(rig.leaf, rig.measure(box));
    this.changed = true;
  }

  free(rig: Rig): void {
    if (this.tree.has(rig.leaf)) this.tree.remove(rig.leaf);
    rig.clear();
    this.inUse.removeAt(rig.place).place = rig.place;
    this.spareRigs.push(rig);
  }

  /** Starts a new epoch, and lists the rigs that have not moved since `restTick`. */
  endEpoch({ tick, oldestTick }: Clock, restTick: number, resting: List<Rig>): void {
    const { tree, inUse } = this;
    const tighten = this.changed;
    let saved = false;
    this.dropSnapshotsBefore(oldestTick);
    for (let i = inUse.length - 1; i >= 0; i--) {
      const rig = inUse.at(i);
      const { leaf } = rig;
      const ended = rig.to <= tick;
      if (!saved && tree.has(leaf) && (tighten || ended)) {
        this.saveSnapshot(tick);
        saved = true;
      }
      if (rig.to <= oldestTick) this.free(rig);
      else if (ended && tree.has(leaf)) tree.remove(leaf);
      if (ended) continue;
      if (rig.movedAt < restTick) resting.push(rig);
      else if (tighten && rig.movedAt >= tick - EPOCH_TICKS) this.tighten(rig);
    }
    if (saved) tree.refit();
    tree.commit();
    // Every snapshot copies the whole storage.
    tree.trim();
    this.changed = false;
    if (this.isEmpty) this.dropSnapshotsBefore(Infinity);
  }

  private tighten(rig: Rig): void {
    const { center, half } = rig.measure(box);
    const { x, y, z } = rig.insertedAt;
    const gone = (center.x - x) ** 2 + (center.y - y) ** 2 + (center.z - z) ** 2;
    if (gone <= WANDER * WANDER * (half.x * half.x + half.y * half.y + half.z * half.z))
      this.tree.reshape(rig.leaf, box);
    else {
      this.tree.remove(rig.leaf);
      this.insert(rig, box);
    }
  }

  private saveSnapshot(tick: number): void {
    const snapshot = this.spareSnapshot ?? new Snapshot();
    this.spareSnapshot = null;
    snapshot.nodes.copy(this.tree.nodes);
    snapshot.lastTick = tick;
    this.snapshots.push(snapshot);
  }

  private dropSnapshotsBefore(tick: number): void {
    const { snapshots } = this;
    while (snapshots.length > 0 && snapshots.at(0).lastTick < tick) {
      this.spareSnapshot = snapshots.at(0);
      for (let i = 1; i < snapshots.length; i++) snapshots.set(i - 1, snapshots.at(i));
      snapshots.pop();
    }
  }
}
