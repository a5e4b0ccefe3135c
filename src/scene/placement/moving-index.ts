// The tree of a scope's rigs. Within an epoch of a few ticks its leaves only grow, so at the end it holds every rig
// wherever that has been. A copy of it then serves those ticks, and the leaves shrink back to the present. A query of
// the past thus walks a tree as tight as the present's, by the same code.
import type { Clock, Moment } from '../../history/clock.js';
import { Bounds } from '../../math/bounds.js';
import { List } from '../../math/list.js';
import { Nodes } from '../../spatial/nodes.js';
import { Tree } from '../../spatial/tree.js';
import { EPOCH_TICKS } from './forecast.js';
import { Rig } from './rig.js';
import { Spots } from './spots.js';

/** Rigs whose balls have grown start afresh once in this many epochs, so that one wide swing is not paid for forever. */
const RENEWAL_EPOCHS = 256;

/**
 * A rig that has gone this many of its own radii from where it was inserted looks for a better place in the tree. That
 * costs about as much as a few queries gain by it, so it is done sooner where there are many.
 */
const WANDER = 4;
const WANDER_IF_BUSY = 1;

/** Snapshots of up to this many words are all kept for reuse, since a quiet scope often fills up again. */
const SMALL_SNAPSHOT = 4096;

/** This many rigs are kept for reuse, and more in a busy scope. A crowd that starts to move at once leaves far more. */
const SPARE_RIGS = 256;
/** Exists at no time. */
const NO_RIG = new Rig(0, new Spots());

class Snapshot {
  readonly nodes = new Nodes();
  lastTick = 0;
}

const box = new Bounds();

export class MovingIndex {
  readonly tree = new Tree();
  /** By leaf. A snapshot may name one that has since been reused, which its times then rule out. */
  readonly rigs: Rig[] = [];
  readonly spots = new Spots();
  /** How many queries have walked it in this epoch. */
  walks = 0;
  readonly inUse = new List<Rig>();
  /** Rigs that were added for times already past. No snapshot has them, so they stay out of the tree. */
  readonly latecomers = new List<Rig>();
  private readonly spareRigs = new List<Rig>();
  private readonly spareLeaves = new List<number>();
  /** Oldest first. */
  private readonly snapshots = new List<Snapshot>();
  private readonly spareSnapshots = new List<Snapshot>();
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
    const { spareRigs, spareLeaves } = this;
    const rig = spareRigs.take() ?? new Rig(spareLeaves.take() ?? this.rigs.length, this.spots);
    this.rigs[rig.leaf] = rig;
    rig.place = this.inUse.length;
    this.inUse.push(rig);
    return rig;
  }

  insert(rig: Rig, bounds: Bounds): void {
    this.tree.add(rig.leaf, bounds);
    rig.markInserted(bounds);
    this.changed = true;
  }

  grow(rig: Rig): void {
    this.tree.grow(rig.leaf, rig.measure(box));
    this.changed = true;
  }

  free(rig: Rig): void {
    if (this.tree.has(rig.leaf)) this.tree.remove(rig.leaf);
    else if (rig.isLate) this.latecomers.removeAt(this.latecomers.indexOf(rig));
    rig.isLate = false;
    rig.clear();
    this.inUse.removeAt(rig.place).place = rig.place;
    if (this.spareRigs.length < SPARE_RIGS + this.inUse.length / 4) this.spareRigs.push(rig);
    else {
      this.rigs[rig.leaf] = NO_RIG;
      this.spareLeaves.push(rig.leaf);
    }
  }

  /** Starts a new epoch, and lists the rigs to dissolve: mainly those that have not moved since `restTick`. */
  endEpoch({ tick, oldestTick }: Clock, restTick: number, resting: List<Rig>): void {
    const { tree, inUse } = this;
    const tighten = this.changed;
    const wander = 2 * this.walks >= inUse.length ? WANDER_IF_BUSY : WANDER;
    let saved = false;
    this.walks = 0;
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
      if (rig.movedAt < restTick || (rig.stretched && (tick / EPOCH_TICKS + leaf) % RENEWAL_EPOCHS === 0))
        resting.push(rig);
      else if (tighten && rig.movedAt >= tick - EPOCH_TICKS) this.tighten(rig, wander);
    }
    if (saved) tree.refit();
    tree.commit();
    // Every snapshot copies the whole storage.
    tree.trim();
    this.changed = false;
    if (this.isEmpty) this.dropSnapshotsBefore(Infinity);
  }

  private tighten(rig: Rig, wander: number): void {
    if (!rig.hasWandered(rig.measure(box), wander)) this.tree.reshape(rig.leaf, box);
    else {
      this.tree.remove(rig.leaf);
      this.insert(rig, box);
    }
  }

  private saveSnapshot(tick: number): void {
    const snapshot = this.spareSnapshots.take() ?? new Snapshot();
    snapshot.nodes.copy(this.tree.nodes);
    snapshot.lastTick = tick;
    this.snapshots.push(snapshot);
  }

  private dropSnapshotsBefore(tick: number): void {
    const { snapshots } = this;
    while (snapshots.length > 0 && snapshots.at(0).lastTick < tick) {
      const snapshot = snapshots.at(0);
      if (this.spareSnapshots.length === 0 || snapshot.nodes.links.length <= SMALL_SNAPSHOT)
        this.spareSnapshots.push(snapshot);
      for (let i = 1; i < snapshots.length; i++) snapshots.set(i - 1, snapshots.at(i));
      snapshots.pop();
    }
  }
}
