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
  private readonly watched = new Map<string, () => void>();
  private readonly unwatched = new Set<string>();

  constructor(
    private readonly host: Host,
    readonly connection: Connection,
    public standpoint: Standpoint,
  ) {}

  /** Picks the scopes whose frames it gets, from this step's on. It is in the middle of a step, so it sends nothing. */
  prepare(surveyor: Surveyor, hasLayoutChanged: boolean, staleScopes: ReadonlySet<string>): void {
    const { standpoint, shown, watched, unwatched } = this;
    const { scope } = standpoint.place;
    this.isCollecting = true;
    if (hasLayoutChanged || shown?.standpoint !== standpoint || shown.scope !== scope) {
      const survey = surveyor.from(scope, standpoint.party);
      const stale = survey.surroundings.scopes.map(([id]) => id).filter((id) => staleScopes.has(id));
      const key = survey.key + JSON.stringify(stale);
      if (shown?.standpoint !== standpoint || shown.key !== key) this.show(survey, stale);
      this.shown = { standpoint, scope, key };
    }
    if (unwatched.size === 0 || this.connection.isCongested) return;
    for (const id of unwatched) watched.set(id, this.host.broadcast.watch(id, new Viewer((frame) => this.pass(frame))));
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
    for (const unwatch of this.watched.values()) unwatch();
  }

  private show({ surroundings }: Survey, stale: string[]): void {
    const { watched, unwatched } = this;
    const { party, entity } = this.standpoint;
    const ids = new Set(surroundings.scopes.map(([id]) => id));
    this.newView = packMessage(
      Say.View,
      encode<View>({ ...surroundings, tick: this.host.world.tick + 1, party, entity, stale }),
    );
    for (const [id, unwatch] of watched) {
      if (ids.has(id)) continue;
      unwatch();
      watched.delete(id);
    }
    unwatched.clear();
    for (const id of ids) if (!watched.has(id)) unwatched.add(id);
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
  private readonly surveyor = new Surveyor();
  private readonly tickMessages = new Map<PackedFrame | null, Uint8Array>();
  private readonly staleScopes = new Set<string>();
  private hasLayoutChanged = false;

  constructor(
    private readonly host: Host,
    beforeFrames: () => void,
    private readonly afterTick: (tick: number) => void,
  ) {
    const { broadcast, world } = host;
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
    for (const id of staleScopes) {
      if (outlets.get(id)?.isStale) continue;
      staleScopes.delete(id);
      this.hasLayoutChanged = true;
    }
    for (const [id, { isStale }] of outlets) {
      if (!isStale || staleScopes.has(id)) continue;
      staleScopes.add(id);
      this.hasLayoutChanged = true;
    }
  }

  private readonly tickMessage = (lastFrame: PackedFrame | null): Uint8Array => {
    const message = this.tickMessages.get(lastFrame) ?? packTick(this.host.world.tick, lastFrame?.bytes);
    this.tickMessages.set(lastFrame, message);
    return message;
  };
}
