// Keeps a world at render time. `world.tick` is the last tick that has been played in full, and the next one is open:
// what moves in it is part of the way there. All else changes as the tick closes, just as under rewind.

import { World } from '../index.js';
import { ownLayout } from '../math/scratch.js';
import type { View, Welcome } from '../replication/protocol.js';
import { Replica } from '../replication/replica.js';
import { ShapeStore } from '../replication/shapes.js';
import type { AnyEntity } from '../scene/entity.js';
import type { AnyScope } from '../scene/scope.js';
import { Backlog, type Round } from './backlog.js';
import { Scenery } from './scenery.js';

/** How long an entity that is being handed over is held with no word of it, while there is word of its scope. */
const PATIENCE_SECONDS = 2;
/** More empty ticks in a row than this are passed in one step. */
const MAX_IDLE_STEPS = 64;
/** The server's ids are above zero. Those of the game's own entities count up from here. */
const FIRST_OWN_ID = -(2 ** 48);

export class Playback {
  readonly world: World;
  readonly replica: Replica;
  readonly backlog = new Backlog();
  view: View | null = null;
  renderTick = 0;
  /** Rises when scopes, portals or links have changed. */
  layoutVersion = 0;
  private readonly scenery: Scenery;
  private readonly patience: number;
  private isOpen = false;
  private round: Round | null = null;
  private isArranged = true;
  private readonly share = ownLayout({ fraction: NaN });

  constructor(
    readonly welcome: Welcome,
    private readonly onError: (error: unknown) => void,
  ) {
    const { tickRate, historyTicks, tick } = welcome;
    this.world = new World({ tickRate, historyTicks });
    this.world.scene.serials = FIRST_OWN_ID;
    this.patience = Math.ceil(PATIENCE_SECONDS * tickRate);
    this.replica = new Replica(this.world, new ShapeStore(), this.patience);
    this.scenery = new Scenery(this.world, this.replica);
    if (tick > 0) this.step(tick);
  }

  get entity(): AnyEntity | null {
    return this.replica.find(this.view?.entity ?? 0) ?? null;
  }

  get scope(): AnyScope | null {
    return this.entity?.home ?? this.scenery.scopes.get(this.view?.scopes[0]?.[0] as string) ?? null;
  }

  /** Throws if what the server sent makes no sense. */
  playTo(time: number): void {
    const { world, backlog, share } = this;
    const { scene } = world;
    while (this.renderTick < time) {
      const idle = Math.min(Math.floor(time), backlog.nextTick - 1) - world.tick;
      if (!this.isOpen && idle > MAX_IDLE_STEPS) {
        this.step(idle);
        continue;
      }
      const end = world.tick + 1;
      if (!this.isOpen) scene.mirror(this.openTick);
      if (time < end) {
        share.fraction = (time - this.renderTick) / (end - this.renderTick);
        this.renderTick = time;
        scene.mirror(this.blend);
        this.step(0);
      } else {
        scene.mirror(this.closeRound);
        this.isOpen = false;
        this.step(1);
      }
    }
  }

  /** Removes all that came from the server. */
  clear(): void {
    this.world.scene.mirror(() => this.scenery.arrange({ scopes: [], doors: [] }));
  }

  /** With no ticks, it only tells of crossings, which a camera must hear of in the frame that shows them. */
  private step(ticks: number): void {
    const { world } = this;
    if (ticks > 0) this.renderTick = world.tick + ticks;
    try {
      if (ticks > 0) world.advance(ticks);
      else {
        world.transit.postEvents();
        world.scene.calls.deliver();
      }
    } catch (error) {
      this.onError(error);
    }
  }

  /** Late rounds are played at once, up to the last that is due. */
  private readonly openTick = (): void => {
    const { backlog, scenery, replica } = this;
    this.isOpen = true;
    while (backlog.nextTick <= this.world.tick + 1) {
      if (this.round !== null) this.closeRound();
      this.round = backlog.take();
      if (this.round.view !== null) scenery.addScopes(this.round.view);
      for (const [id, frame] of this.round.frames) {
        const scope = scenery.scopes.get(id);
        if (scope !== undefined) replica.open(scope, frame);
      }
    }
  };

  /** The scopes that the client's entity has left are kept until it is shown again, and so go stale with its new one. */
  private readonly isStale = ({ id }: AnyScope): boolean => {
    const { view } = this;
    if (view === null || view.stale.length === 0) return false;
    return view.stale.includes(view.scopes.some(([held]) => held === id) ? id : view.scopes[0][0]);
  };

  private readonly isInStaleScope = ({ home }: AnyEntity): boolean => this.isStale(home);

  private readonly blend = (): void => this.replica.blend(this.share);

  private readonly closeRound = (): void => {
    const { round, scenery, replica } = this;
    this.round = null;
    if (round?.view) {
      const hasMovedOn = round.view.scopes[0]?.[0] !== this.view?.scopes[0]?.[0];
      this.view = round.view;
      this.isArranged = false;
      replica.followed = round.view.entity;
      // An entity can go from scope to scope faster than their frames can be fetched.
      if (hasMovedOn) replica.waitOn(replica.goesWithFollowed);
    }
    if (this.view?.stale.length) replica.waitOn(this.isInStaleScope);
    replica.close();
    scenery.emptyStandIns(this.entity);
    for (const [id, { isSnapshot }] of round?.frames ?? []) if (isSnapshot) scenery.noteFilled(id);
    if (round !== null && this.view !== null && scenery.trustAllBut(this.isStale)) this.layoutVersion++;
    if (this.view === null || this.isArranged || this.isInTransit(this.view)) return;
    scenery.arrange(this.view);
    this.isArranged = true;
    this.layoutVersion++;
  };

  /** Whether the client's entity has left all that a view holds, and its new owner has yet to show it. */
  private isInTransit({ scopes, tick }: View): boolean {
    const { entity } = this;
    if (entity === null || scopes.length === 0 || scopes.some(([id]) => id === entity.home.id)) return false;
    return this.world.tick <= tick + this.patience || this.isStale(entity.home);
  }
}
