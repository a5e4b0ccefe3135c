// Carries a broadcast's frames from each scope's owner to the workers that watch it. The owner publishes a frame once,
// however many they are. A watcher that misses one asks for a snapshot.
import { type Broadcast, type Outlet, Viewer } from '../../replication/broadcast.js';
import { decode, encode } from '../../replication/encoding.js';
import type { PackedFrame } from '../../replication/frame.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Post, Route } from '../bus/post.js';
import type { Context } from '../context.js';
import type { Ownership } from '../ownership/ownership.js';

/** In ms: how often a watcher says that it is still there, or asks again for a snapshot; how long an owner waits for that. */
const REMIND_MS = 500;
const ASK_AGAIN_MS = 150;
const FORGET_MS = 2500;
/** An owner counts as down once this worker has stepped for so long, and for so many ticks, with no frame from it. */
const SILENT_SECONDS = 0.5;
const SILENT_TICKS = 4;

type Request = [scopeId: string, wantsSnapshot: boolean, bandDepth: number];
/** A stream is a run of frames that each follow from the one before. The key tells scopes of one id apart. */
type Carried = [scopeKey: string, stream: number, serial: number, frame: PackedFrame];

interface Forwarder {
  readonly viewer: Viewer;
  readonly stop: () => void;
  askedAt: number;
}

interface Subscription {
  readonly outlet: Outlet;
  readonly stop: () => void;
  owner: number | undefined;
  askedAt: number;
  hasAskedForSnapshot: boolean;
  /** Counts steps rather than time, as a pause of this process says nothing of the owner. */
  silentSteps: number;
}

export class Relay {
  /** The deepest band that any watcher wants. */
  bandDepth: number;
  private readonly forwarders = new Map<AnyScope, Forwarder>();
  private readonly subscriptions = new Map<AnyScope, Subscription>();
  private readonly requests: Route<Request>;
  private tick = 0;

  constructor(
    private readonly context: Context,
    private readonly name: string,
    private readonly broadcast: Broadcast,
    private readonly ownership: Ownership,
    post: Post,
  ) {
    this.bandDepth = context.settings.bandDepth;
    this.requests = post.route(`watch ${name}`, (request) => this.forward(request));
  }

  /** Call after each step, and when a scope changes owner. */
  update(): void {
    const { forwarders, subscriptions, broadcast, context } = this;
    const now = performance.now();
    for (const [scope, { askedAt, stop }] of forwarders) {
      if (now < askedAt + FORGET_MS) continue;
      stop();
      forwarders.delete(scope);
    }
    for (const [scope, { outlet, stop }] of subscriptions) {
      if (broadcast.outlets.get(scope) === outlet && scope.remote && !scope.destroyed) continue;
      stop();
      outlet.isStale = false;
      subscriptions.delete(scope);
    }
    const hasStepped = context.world.tick !== this.tick;
    const patience = Math.max(SILENT_TICKS, SILENT_SECONDS * context.world.tickRate);
    this.tick = context.world.tick;
    for (const [scope, outlet] of broadcast.outlets) {
      if (!scope.remote || scope.destroyed) continue;
      const subscription = subscriptions.get(scope) ?? this.subscribe(scope, outlet);
      const owner = this.ownership.ownerOf(scope);
      if (hasStepped) subscription.silentSteps++;
      outlet.isStale ||= owner === undefined || subscription.silentSteps > patience;
      const { wantsSnapshot } = outlet;
      const isNews = owner !== subscription.owner || (wantsSnapshot && !subscription.hasAskedForSnapshot);
      if (!isNews && now < subscription.askedAt + (wantsSnapshot ? ASK_AGAIN_MS : REMIND_MS)) continue;
      Object.assign(subscription, { owner, askedAt: now, hasAskedForSnapshot: wantsSnapshot });
      if (owner !== undefined && owner !== context.address)
        this.requests.send(owner, [scope.id, wantsSnapshot, context.settings.bandDepth]);
    }
  }

  close(): void {
    for (const { stop } of this.subscriptions.values()) stop();
  }

  private subscribe(scope: AnyScope, outlet: Outlet): Subscription {
    const { bus, guard } = this.context;
    let expected = [0, 0];
    const receive = (bytes: Uint8Array) => {
      const [key, stream, serial, frame] = decode<Carried>(bytes);
      // A scope that has replaced this one sends on the same topic.
      if (!scope.remote || scope.destroyed || key !== this.ownership.keyOf(scope)) return;
      if (stream !== expected[0] || serial !== expected[1]) outlet.restart();
      expected = [stream, serial + 1];
      if (frame.isSnapshot) subscription.hasAskedForSnapshot = false;
      outlet.receive(0, frame);
      subscription.silentSteps = 0;
      outlet.isStale &&= outlet.wantsSnapshot;
    };
    const stop = bus.messages.subscribe(`${this.name} of ${scope.id}`, (bytes) => guard(() => receive(bytes)));
    const subscription: Subscription = {
      outlet,
      stop,
      owner: undefined,
      askedAt: 0,
      hasAskedForSnapshot: false,
      silentSteps: 0,
    };
    this.subscriptions.set(scope, subscription);
    outlet.restart();
    return subscription;
  }

  private forward([scopeId, wantsSnapshot, bandDepth]: Request): void {
    const scope = this.context.world.scope<2 | 3>(scopeId);
    if (scope === undefined) return;
    const forwarder = this.forwarders.get(scope) ?? this.startForwarding(scope);
    forwarder.askedAt = performance.now();
    forwarder.viewer.wantsSnapshot ||= wantsSnapshot;
    this.bandDepth = Math.max(this.bandDepth, bandDepth);
  }

  private startForwarding(scope: AnyScope): Forwarder {
    const { bus, world } = this.context;
    let stream = 0;
    let serial = 0;
    let deltaTick = -1;
    const viewer = new Viewer((frame) => {
      if (scope.remote || scope.destroyed) return;
      if (!frame.isSnapshot) deltaTick = world.tick;
      else if (deltaTick !== world.tick) stream = world.scene.nextSerial();
      const carried: Carried = [this.ownership.keyOf(scope), stream, ++serial, frame];
      bus.messages.publish(`${this.name} of ${scope.id}`, encode(carried));
    });
    const forwarder = { viewer, stop: this.broadcast.watch(scope, viewer), askedAt: 0 };
    this.forwarders.set(scope, forwarder);
    return forwarder;
  }
}
