// Makes the parts of a worker and ties them together.
import { Broadcast } from '../replication/broadcast.js';
import { Describer } from '../replication/state.js';
import { Post } from './bus/post.js';
import type { Context } from './context.js';
import { createElsewhere } from './elsewhere.js';
import { Excursions } from './exact/excursions.js';
import { InTransit } from './exact/in-transit.js';
import { News } from './exact/news.js';
import { Bands } from './ghosts/bands.js';
import { Ghosts } from './ghosts/ghosts.js';
import { Relay } from './ghosts/relay.js';
import { Arrivals } from './handover/arrivals.js';
import { Census } from './handover/census.js';
import { Claims } from './handover/claims.js';
import { Departures } from './handover/departures.js';
import { Journal } from './handover/journal.js';
import { LevelVolumes } from './handover/level-volumes.js';
import { Locator } from './handover/locator.js';
import { Mail } from './handover/mail.js';
import { Residents } from './handover/residents.js';
import { Switches } from './handover/switches.js';
import { packVolumeBaggage } from './handover/volume-baggage.js';
import { LayoutSync } from './layout/layout-sync.js';
import { Checkpoints } from './ownership/checkpoint.js';
import { Leases } from './ownership/leases.js';
import { LevelContents } from './ownership/level-contents.js';
import { Ownership } from './ownership/ownership.js';
import { ScopeKeeper } from './ownership/scope-keeper.js';
import type { SharedClock } from './shared-clock.js';

export class Parts {
  readonly census = new Census();
  readonly inTransit = new InTransit();
  /** Called as the worker starts to stop. */
  readonly stopHandlers = new Set<() => void>();
  readonly post: Post;
  readonly contents: LevelContents;
  readonly volumes: LevelVolumes;
  readonly layout: LayoutSync;
  readonly leases: Leases;
  readonly journal: Journal;
  readonly ownership: Ownership;
  readonly bands: Bands;
  readonly ghosts: Ghosts;
  /** The frames that clients may see. */
  readonly broadcast: Broadcast;
  readonly relays: readonly Relay[];
  readonly residents: Residents;
  readonly checkpoints: Checkpoints;
  readonly departures: Departures;
  readonly arrivals: Arrivals;
  readonly keeper: ScopeKeeper;
  readonly claims: Claims;
  readonly locator: Locator;
  readonly mail: Mail;
  readonly switches: Switches;
  readonly excursions: Excursions;
  readonly news: News;

  constructor(
    readonly context: Context,
    readonly clock: SharedClock,
  ) {
    const { world, describer, shapes, report } = context;
    const { census } = this;
    const residents = new Residents(context, census);
    this.residents = residents;
    this.post = new Post(context);
    this.contents = new LevelContents(context, (scope) => this.layout.keyOf(scope));
    this.volumes = new LevelVolumes(context, this.contents, census);
    this.layout = new LayoutSync(context, this.contents);
    this.leases = new Leases(context, clock);
    this.journal = new Journal(context, this.leases);
    this.ownership = new Ownership(context, this.leases, this.journal, this.layout);
    this.bands = new Bands(world);
    const bandBroadcast = new Broadcast(world, {
      describer,
      hasShape: (key) => shapes.isFromLevel(key),
      select: (scope) => this.bands.select(scope, bandRelay.bandDepth),
      bands: (scope) => this.bands.describe(scope, bandRelay.bandDepth),
      arrivals: () => this.arrivals.latest,
    });
    const bandRelay: Relay = new Relay(context, 'bands', bandBroadcast, this.ownership, this.post);
    this.ghosts = new Ghosts(context, bandBroadcast);
    this.broadcast = new Broadcast(world, {
      describer: new Describer(false, report),
      arrivals: () => this.arrivals.latest,
    });
    this.relays = [bandRelay, new Relay(context, 'frames', this.broadcast, this.ownership, this.post)];
    this.checkpoints = new Checkpoints(context, residents);
    this.departures = new Departures(context, this.journal, this.ownership, this.ghosts.replica);
    this.arrivals = new Arrivals(context, this.journal, residents, census, this.volumes, this.ghosts.replica, (key) =>
      this.ownership.running(key),
    );
    this.keeper = new ScopeKeeper(this);
    this.claims = new Claims(world);
    this.locator = new Locator(census, this.claims, this.layout, this.journal, context.waits, this.post);
    this.mail = new Mail(context, census, this.ownership, this.locator, this.post);
    this.switches = new Switches(context, this.mail, this.post);
    this.excursions = new Excursions(this);
    this.news = new News(this);
    this.connect();
  }

  /** Follows up a change of the layout or of an owner, and keeps the frames coming. */
  watchNeighbours(): void {
    if (this.bands.update()) this.ghosts.findNeighbours();
    for (const relay of this.relays) relay.update();
  }

  /** Brings in the entities whose tick has come, and then their letters. */
  takeArrivals(): void {
    if (this.ownership.isOverdue) return;
    this.context.guard(() => this.arrivals.drain());
    this.mail.deliverWaiting();
  }

  private connect(): void {
    const { context, contents, layout, leases, journal, ownership, checkpoints, departures, locator, mail } = this;
    const { scene } = context.world;
    scene.elsewhere = createElsewhere(this);
    const observers = [this.census, layout, this.bands, checkpoints, departures, this.arrivals, mail, this.excursions];
    const packers = [this.volumes, { packing: packVolumeBaggage }];
    for (const observer of [...observers, this.news, this.inTransit, this.claims, ...packers])
      scene.observers.add(observer);
    ownership.keeper = this.keeper;
    contents.onBuilt = (entities) => checkpoints.noteBuilt(entities);
    contents.onVolumeDue = (entity) => this.volumes.add(entity);
    layout.onScopeMade = (scope) => ownership.adopt(scope);
    layout.onScopeDestroyed = (scope) => {
      const tenure = ownership.tenureOf(scope);
      if (tenure?.isRunning) this.arrivals.noteDestroyed(tenure);
      context.waits.run(ownership.retire(scope));
    };
    layout.onScopeBeaten = (scope) => context.waits.run(ownership.concede(scope));
    layout.writer.declare = (intents) => ownership.declare(intents);
    leases.onChange = (key) => ownership.verify(key);
    departures.onMoved = (ids, to, stamp) => locator.noteMoved(ids, { scopeId: to.id, key: layout.keyOf(to), stamp });
    departures.onLeft = (serial, ghosts) => this.inTransit.noteSent(serial, ghosts);
    this.arrivals.onPassed = ({ toScope, entrances }) => {
      for (const { tick } of entrances.values()) this.news.noteVisit(toScope, tick);
    };
    journal.onGap = () => locator.doubtTracked();
    journal.onEntry = (entry) => {
      const { passage, sender, stamp = 0 } = entry;
      if (passage && sender === context.address) this.inTransit.noteRead(entry.serial, entry.sequence);
      if (passage && sender !== context.address && journal.isLive)
        locator.noteMoved(
          passage.entities.map(({ id }) => id),
          { scopeId: passage.toScope, key: passage.to, stamp },
        );
      this.arrivals.offer(entry);
      this.takeArrivals();
    };
  }
}
