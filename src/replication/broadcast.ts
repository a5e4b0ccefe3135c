// Gives each scope's frames to whoever watches it. A frame is made once, however many watch.
import type { World } from '../index.js';
import type { AnyEntity } from '../scene/entity.js';
import type { SceneObserver } from '../scene/observer.js';
import type { AnyScope } from '../scene/scope.js';
import { type Audience, Feed } from './feed.js';
import type { PackedFrame } from './frame.js';

/** One reader of a scope. It gets a snapshot and then each delta, and a new snapshot whenever that chain breaks. */
export class Viewer {
  wantsSnapshot = true;
  isInSync = false;

  constructor(readonly receive: (frame: PackedFrame) => void) {}
}

/** The viewers of one scope. Its frames come from a feed here, or from the scope's owner. */
export class Outlet {
  readonly viewers = new Set<Viewer>();
  /** Whether the scope lives elsewhere and its frames have stopped, so that what viewers hold is out of date. */
  isStale = false;

  get wantsSnapshot(): boolean {
    for (const viewer of this.viewers) if (viewer.wantsSnapshot) return true;
    return false;
  }

  /** Passes a frame to those who can use it. A snapshot comes after the delta of its tick. */
  receive(_call: number, frame: PackedFrame): void {
    for (const viewer of this.viewers) {
      if (!(frame.isSnapshot ? viewer.wantsSnapshot : viewer.isInSync)) continue;
      if (frame.isSnapshot) viewer.wantsSnapshot = false;
      viewer.isInSync = true;
      viewer.receive(frame);
    }
  }

  /** Call when the next delta will not follow from the last. */
  restart(): void {
    for (const viewer of this.viewers) {
      viewer.wantsSnapshot = true;
      viewer.isInSync = false;
    }
  }
}

export class Broadcast implements SceneObserver {
  /** Not by id: another scope may come to have that, and its frames are not for these viewers. */
  readonly outlets = new Map<AnyScope, Outlet>();
  /** Called as each step ends, before its frames are made. What they start to watch is in those. */
  readonly beforeFrames = new Set<() => void>();
  readonly close: () => void;
  private readonly feeds = new Map<AnyScope, Feed>();
  private readonly travellers = new Set<AnyEntity>();

  constructor(
    private readonly world: World,
    private readonly audience: Audience,
  ) {
    this.close = world.scene.observers.add(this);
  }

  /** @returns a function that ends it */
  watch(scope: AnyScope, viewer: Viewer): () => void {
    const outlet = this.outlets.get(scope) ?? new Outlet();
    this.outlets.set(scope, outlet);
    outlet.viewers.add(viewer);
    return () => {
      if (outlet.viewers.delete(viewer) && outlet.viewers.size === 0) this.outlets.delete(scope);
    };
  }

  entityChanged(entity: AnyEntity): void {
    this.feeds.get(entity.home)?.changed.add(entity);
  }

  entityLeft(entity: AnyEntity, from: AnyScope): void {
    this.feeds.get(from)?.changed.add(entity);
    this.travellers.add(entity);
  }

  stepEnding(): void {
    const { feeds, outlets, travellers, world } = this;
    const { moved, calls } = world.scene;
    for (const prepare of this.beforeFrames) prepare();
    for (const scope of feeds.keys()) if (scope.destroyed || scope.remote || !outlets.has(scope)) feeds.delete(scope);
    for (const entity of travellers) this.entityChanged(entity);
    travellers.clear();
    for (let i = 0; feeds.size > 0 && i < moved.length; i++) feeds.get(moved.at(i).home)?.moved.push(moved.at(i));

    for (const [scope, outlet] of outlets) {
      if (scope.destroyed || scope.remote) continue;
      let feed = feeds.get(scope);
      const isNew = feed === undefined;
      if (isNew) outlet.restart();
      feed ??= new Feed(scope, this.audience);
      feeds.set(scope, feed);
      feed.update();
      // Viewers may be the game's own code, which must not run in the middle of a step.
      if (!isNew) calls.post(outlet, 0, feed.delta());
      if (outlet.wantsSnapshot) calls.post(outlet, 0, feed.snapshot());
    }
  }
}
