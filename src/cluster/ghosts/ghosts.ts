// Mirrors the bands of the scopes that border on this worker's. The owner's frame for a tick is played just after this
// worker's own step to that tick, so ghosts' history here runs exactly one tick behind.
import { type Broadcast, Viewer } from '../../replication/broadcast.js';
import { type Frame, unpackFrame } from '../../replication/frame.js';
import { Replica } from '../../replication/replica.js';
import type { Custody } from '../../scene/custody.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Context } from '../context.js';
import { readBands } from './bands.js';

/** In ticks: the oldest that ghosts may be and still be trusted, and how long stale ones are kept. */
const FRESH_TICKS = 2;
const KEPT_TICKS = 60;
/** How many ticks the ghost of an entity that has been handed over waits for word from its new owner. */
const PATIENCE = 4;

class Neighbour {
  readonly frames: Frame[] = [];
  /** The owner's tick that its ghosts show. */
  tick = -Infinity;
  readonly viewer: Viewer;
  readonly stop: () => void;

  constructor(
    readonly scope: AnyScope,
    broadcast: Broadcast,
    onFrame: () => void,
  ) {
    this.viewer = new Viewer(({ bytes }) => {
      if (!scope.remote) return;
      this.frames.push(unpackFrame(bytes));
      onFrame();
    });
    this.stop = broadcast.watch(scope, this.viewer);
  }
}

export class Ghosts {
  readonly replica: Replica;
  private readonly neighbours = new Map<AnyScope, Neighbour>();

  constructor(
    private readonly context: Context,
    private readonly broadcast: Broadcast,
  ) {
    this.replica = new Replica(context.world, context.shapes, PATIENCE);
  }

  /** The bordering scopes whose ghosts cannot be trusted now. */
  get stale(): AnyScope[] {
    return [...this.neighbours.keys()].filter(({ custody }) => !custody?.freshAt.current);
  }

  /** Call when the bands have changed. */
  findNeighbours(): void {
    for (const scope of new Set([...this.neighbours.keys(), ...this.context.world.scopes])) {
      if (scope.destroyed || !scope.remote || scope.custody?.bands.length === 0) this.forget(scope);
      else if (!this.neighbours.has(scope)) {
        const neighbour: Neighbour = new Neighbour(scope, this.broadcast, () => this.play(neighbour));
        this.neighbours.set(scope, neighbour);
      }
    }
  }

  forget(scope: AnyScope): void {
    const neighbour = this.neighbours.get(scope);
    if (neighbour === undefined && !scope.remote) return;
    neighbour?.stop();
    this.neighbours.delete(scope);
    this.setFresh(scope, false);
    this.dropGhosts(scope);
  }

  /** Call after each step. */
  update(): void {
    for (const neighbour of this.neighbours.values()) this.play(neighbour);
    // That also ends the wait of those that no owner has spoken of.
    this.context.world.scene.mirror(() => this.replica.close());
  }

  /** Call when the worker stops stepping. */
  distrustAll(): void {
    for (const scope of this.neighbours.keys()) this.setFresh(scope, false);
  }

  private play(neighbour: Neighbour): void {
    const { world, report, waits } = this.context;
    const { scope, frames } = neighbour;
    try {
      while (frames.length > 0 && frames[0].tick <= world.tick) {
        const frame = frames.shift() as Frame;
        world.scene.mirror(() => {
          this.replica.open(scope, frame);
          this.replica.close();
        });
        neighbour.tick = frame.tick;
        const { bands } = frame.changes;
        if (bands) (scope.custody as Custody).filled.set(readBands(bands), world.tick + 1, world.oldestTick);
      }
    } catch (error) {
      report(error);
      this.startOver(neighbour);
    }
    const age = world.tick - neighbour.tick;
    if ((age > KEPT_TICKS && age < Infinity) || frames.length > KEPT_TICKS) this.startOver(neighbour);
    this.setFresh(scope, world.tick - neighbour.tick <= FRESH_TICKS && frames.length <= FRESH_TICKS);
    waits.check();
  }

  private startOver(neighbour: Neighbour): void {
    const { scope, frames, viewer } = neighbour;
    frames.length = 0;
    neighbour.tick = -Infinity;
    viewer.wantsSnapshot = true;
    viewer.isInSync = false;
    this.dropGhosts(scope);
  }

  private dropGhosts(scope: AnyScope): void {
    const { scene } = scope;
    const { filled } = scope.custody as Custody;
    scene.mirror(() => this.replica.forgetScope(scope));
    if (filled.current.size > 0) filled.set(new Map(), scene.clock.tick + 1, scene.clock.oldestTick);
  }

  private setFresh({ custody, scene: { clock } }: AnyScope, isFresh: boolean): void {
    const { freshAt } = custody as Custody;
    if (freshAt.current !== isFresh) freshAt.set(isFresh, clock.tick + 1, clock.oldestTick);
  }
}
