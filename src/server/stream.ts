// Sends each client its view and the frames of the scopes in it. All that can be shared between clients is.
import type { Party } from '../index.js';
import { Viewer } from '../replication/broadcast.js';
import { encode } from '../replication/encoding.js';
import type { PackedFrame } from '../replication/frame.js';
import type { Host } from '../replication/host.js';
import { packMessage, packTick, Say, type View } from '../replication/protocol.js';
import type { AnyScope } from '../scene/scope.js';
import type { Connection } from './connection.js';
import { type Survey, Surveyor } from './surroundings.js';

/** Who a client is, and where it looks from. */
export interface Standpoint {
  readonly party: Party | null;
  readonly entity: number | null;
  readonly place: { readonly scope: AnyScope };
}

const frameMessages = new WeakMap<PackedFrame, Uint8Array>();

function frameMessage(frame: PackedFrame): Uint8Array {
  const message = frameMessages.get(frame) ?? packMessage(Say.Frame, frame.bytes);
  frameMessages.set(frame, message);
  return message;
}

export class Stream {
  /** While a step ends, one frame is kept back to go with the word that the tick is complete. */
  private keptBack: PackedFrame | null = null;
  private isCollecting = false;
  private newView: Uint8Array | null = null;
  private shown: { standpoint: Standpoint; scope: AnyScope; key: string } | null = null;
  private readonly watched = new Map<AnyScope, { key: string; unwatch: () => void }>();
  private readonly unwatched = new Set<AnyScope>();

  constructor(
    private readonly host: Host,
    readonly connection: Connection,
    public standpoint: Standpoint,
  ) {}

  /** Picks the scopes whose frames it gets, from this step's on. It is in the middle of a step, so it sends nothing. */
  prepare(surveyor: Surveyor, hasLayoutChanged: boolean, staleScopes: ReadonlySet<AnyScope>): void {
    const { standpoint, shown, watched, unwatched } = this;
    const { scope } = standpoint.place;
    this.isCollecting = true;
    if (hasLayoutChanged || shown?.standpoint !== standpoint || shown.scope !== scope) {
      const survey = surveyor.from(scope, standpoint.party);
      const stale = survey.scopes.filter((each) => staleScopes.has(each)).map(({ id }) => id);
      const key = survey.key + JSON.stringify(stale);
      if (shown?.standpoint !== standpoint || shown.key !== key) this.show(survey, stale);
      this.shown = { standpoint, scope, key };
      this.keepTo(survey.scopes);
    }
    if (unwatched.size === 0 || this.connection.isCongested) return;
    for (const each of unwatched) {
      const unwatch = this.host.broadcast.watch(each, new Viewer((frame) => this.pass(frame)));
      watched.set(each, { key: this.host.keyOf(each), unwatch });
    }
    unwatched.clear();
  }

  finishTick(tickMessage: (lastFrame: PackedFrame | null) => Uint8Array): void {
    const { keptBack } = this;
    if (!this.isCollecting) return;
    this.keptBack = null;
    this.isCollecting = false;
    this.send(tickMessage(keptBack), keptBack);
  }

  stop(): void {
    for (const { unwatch } of this.watched.values()) unwatch();
  }

  private show({ surroundings }: Survey, stale: string[]): void {
    const { party, entity } = this.standpoint;
    this.newView = packMessage(
      Say.View,
      encode<View>({ ...surroundings, tick: this.host.world.tick + 1, party, entity, stale }),
    );
  }

  /** Stops watching all other scopes at once, and lists those of these that are yet to be watched. */
  private keepTo(scopes: readonly AnyScope[]): void {
    const { watched, unwatched } = this;
    unwatched.clear();
    for (const scope of scopes) unwatched.add(scope);
    for (const [scope, { key, unwatch }] of watched) {
      // One that has been merged into another worker's is a new scope to the client.
      if (key === this.host.keyOf(scope) && unwatched.delete(scope)) continue;
      unwatch();
      watched.delete(scope);
    }
  }

  private pass(frame: PackedFrame): void {
    if (frame.isEmpty) return;
    const due = this.isCollecting ? this.keptBack : frame;
    if (this.isCollecting) this.keptBack = frame;
    if (due !== null) this.send(frameMessage(due), due);
  }

  private send(message: Uint8Array, frame: PackedFrame | null): void {
    const { newView, connection } = this;
    this.newView = null;
    if (newView !== null) connection.send(newView);
    connection.send(message, frame?.isSnapshot);
  }
}

/** Runs every client's stream as each step ends. */
export class Streams {
  readonly all = new Set<Stream>();
  readonly close: () => void;
  private readonly surveyor: Surveyor;
  private readonly tickMessages = new Map<PackedFrame | null, Uint8Array>();
  private readonly staleScopes = new Set<AnyScope>();
  private hasLayoutChanged = false;

  constructor(
    private readonly host: Host,
    beforeFrames: () => void,
    private readonly afterTick: (tick: number) => void,
  ) {
    const { broadcast, world } = host;
    this.surveyor = new Surveyor(host);
    const prepare = () => {
      beforeFrames();
      this.findStaleScopes();
      for (const stream of this.all) stream.prepare(this.surveyor, this.hasLayoutChanged, this.staleScopes);
      this.hasLayoutChanged = false;
      this.surveyor.clear();
    };
    broadcast.beforeFrames.add(prepare);
    // This observer comes after the broadcast, and so its call comes after the frames.
    const stopObserving = world.scene.observers.add({
      layoutChanged: () => {
        this.hasLayoutChanged = true;
      },
      stepEnding: () => world.scene.calls.post(this, 0, null),
    });
    this.close = () => {
      broadcast.beforeFrames.delete(prepare);
      stopObserving();
    };
  }

  receive(): void {
    for (const stream of this.all) stream.finishTick(this.tickMessage);
    this.tickMessages.clear();
    this.afterTick(this.host.world.tick);
  }

  private findStaleScopes(): void {
    const { staleScopes } = this;
    const { outlets } = this.host.broadcast;
    for (const scope of staleScopes) {
      if (outlets.get(scope)?.isStale) continue;
      staleScopes.delete(scope);
      this.hasLayoutChanged = true;
    }
    for (const [scope, { isStale }] of outlets) {
      if (!isStale || staleScopes.has(scope)) continue;
      staleScopes.add(scope);
      this.hasLayoutChanged = true;
    }
  }

  private readonly tickMessage = (lastFrame: PackedFrame | null): Uint8Array => {
    const message = this.tickMessages.get(lastFrame) ?? packTick(this.host.world.tick, lastFrame?.bytes);
    this.tickMessages.set(lastFrame, message);
    return message;
  };
}
