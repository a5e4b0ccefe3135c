import { Clock, type Moment } from '../history/clock.js';
import type { Way } from '../history/path.js';
import { PoseLog } from '../history/pose-log.js';
import { List } from '../math/list.js';
import { Pose } from '../math/pose.js';
import { releaseScratchAfter } from '../math/scratch.js';
import type { Link } from '../portals/link.js';
import { CallQueue } from './call-queue.js';
import type { AnyCollider } from './collider.js';
import type { Elsewhere } from './elsewhere.js';
import type { AnyEntity } from './entity.js';
import { Names } from './names.js';
import { Observers } from './observer.js';
import { Placement } from './placement/placement.js';

/** How the layers above take part in changes to the scene. */
interface SceneHooks {
  /** Takes a root with a body to a pose, through any portals on the way. */
  travel(entity: AnyEntity, goal: Pose): Link<2 | 3> | null;
  /** An entity is about to teleport or change parent. */
  pathBreaks(entity: AnyEntity, way: Way): void;
  /** A collider appeared, vanished, or changed its shape or its ancestors. */
  colliderChanged(collider: AnyCollider, isNew: boolean): void;
  /** An entity with trigger volumes was switched on or off, or destroyed. */
  volumeOwnerChanged(entity: AnyEntity): void;
  /** A change is complete, and its calls are about to be delivered. */
  settle(): void;
}

/** A parent's pose in its scope, as last worked out. */
export class PoseMemo {
  readonly pose = new Pose();
  time = NaN;
  version = NaN;
}

/** What all the scopes and entities of one world share. */
export class Scene {
  readonly clock: Clock;
  readonly log: PoseLog;
  readonly placement = new Placement(this);
  readonly calls = new CallQueue();
  readonly observers = new Observers();
  readonly names = new Names();
  /** The entities that moved in this step. */
  readonly moved = new List<AnyEntity>();
  /** Trigger volumes have already followed this step's moves before this mark. It is 0 until the step's handlers run. */
  sensedMark = 0;
  /** Counts changes of pose, to tell when a memo is stale. */
  version = NaN;
  /** How many query filters are running, one inside the other. */
  filters = 0;
  /** Whether the changes being made come from another process. Only those may touch ghosts. */
  mirroring = false;
  elsewhere: Elsewhere | null = null;
  /** How many truncated hits queries have reported. */
  truncations = 0;
  /** The latest id given out. */
  serials = 0;
  private stamps = 0;

  constructor(
    historyTicks: number,
    readonly hooks: SceneHooks,
  ) {
    this.clock = new Clock(historyTicks);
    this.log = new PoseLog(this.clock);
    this.version = 0;
    releaseScratchAfter(this);
  }

  /** Numbers things in the order they were made, which settles ties the same way on every run. */
  nextSerial(): number {
    return ++this.serials;
  }

  /** Makes one entity or collider with an id that it has from elsewhere. */
  withId<Made>(id: number, make: () => Made): Made {
    const { serials } = this;
    this.serials = id - 1;
    try {
      return make();
    } finally {
      this.serials = serials;
    }
  }

  /** A number to mark things with, so as to tell which have been seen in one pass. */
  nextStamp(): number {
    this.stamps = (this.stamps % 0x3fffffff) + 1;
    return this.stamps;
  }

  /** Ends a user's change by making the calls that it caused. */
  finishChange(): void {
    this.hooks.settle();
    this.calls.deliver();
  }

  /** Makes changes that come from another process. No handler runs until they are all in. */
  mirror<Result>(change: () => Result): Result {
    const { calls, mirroring } = this;
    const { delivering } = calls;
    this.mirroring = calls.delivering = true;
    try {
      return change();
    } finally {
      this.mirroring = mirroring;
      calls.delivering = delivering;
      this.hooks.settle();
    }
  }

  requireWritable(): void {
    if (this.filters > 0) throw new Error('the world cannot be changed from inside a query filter');
  }

  /** Writes an entity's pose in its scope at a moment. `parentPose` is its parent's, if the caller has that at hand. */
  worldPose(out: Pose, entity: AnyEntity, moment: Moment, parentPose: Pose | null = null): Pose {
    const parent = entity.parentAt(moment.tick);
    if (parent === null) return this.log.poseAt(entity, moment, out);
    return out.compose(parentPose ?? this.frameOf(parent, moment), this.log.poseAt(entity, moment, out));
  }

  /** A parent's pose in its scope, which is kept so that its children need not each go up the whole hierarchy. */
  private frameOf(parent: AnyEntity, moment: Moment): Pose {
    parent.memo ??= new PoseMemo();
    const { memo } = parent;
    if (memo.time === moment.time && memo.version === this.version) return memo.pose;
    this.worldPose(memo.pose, parent, moment);
    memo.time = moment.time;
    memo.version = this.version;
    return memo.pose;
  }

  endStep(): void {
    this.placement.endStep();
    this.observers.stepEnding();
    this.moved.clear();
    this.sensedMark = 0;
    this.clock.advance();
    this.log.startTick();
    this.placement.startTick();
  }
}
