// Every worker has the whole layout, and any may change it. A change is written to the shared table, whose order
// settles conflicts, and the others take it from there.
import { Link } from '../../portals/link.js';
import { Portal } from '../../portals/portal.js';
import {
  describeLink,
  describePortal,
  type FaceState,
  type PortalState,
  restoreLink,
  restorePortal,
} from '../../replication/layout.js';
import { Custody } from '../../scene/custody.js';
import type { LayoutPart, SceneObserver } from '../../scene/observer.js';
import { type AnyScope, Scope } from '../../scene/scope.js';
import { isHeld } from '../../triggers/ready-made/targets.js';
import type { Entry } from '../bus/bus.js';
import { retrieve, store, watchStored } from '../bus/stored.js';
import type { Context } from '../context.js';
import type { LevelContents } from '../ownership/level-contents.js';
import {
  isKeyOfPart,
  keyOfPart,
  keyOfScope,
  type LinkRecord,
  type PartName,
  type PartRecord,
  type ScopeRecord,
} from './layout-records.js';

export class LayoutSync implements SceneObserver {
  /** Told of a scope that the game has made here, and of any scope that has been destroyed. */
  onScopeMade: (scope: AnyScope) => void = () => {};
  onScopeDestroyed: (scope: AnyScope) => void = () => {};
  /** The latest revision that has been read, and the latest that this worker has written. */
  revision = 0;
  written = 0;

  private readonly known = new Map<string, { readonly record: PartRecord; readonly revision: number }>();
  private readonly fromLevel = new Map<string, FaceState>();
  private readonly madeScopes = new WeakMap<AnyScope, Omit<ScopeRecord, 'copy'>>();
  /** Changes made here, with the tick of each: those still to be written, and the keys of those on their way. */
  private readonly unwritten = new Map<string, { part: LayoutPart; since: number }>();
  private readonly inFlight = new Set<string>();
  /** Records that name something which has not come yet. */
  private readonly stalled = new Set<string>();
  /** Destroyed scopes whose records must not be written yet. */
  private readonly held = new Set<LayoutPart>();
  private isLayingOut = false;
  private isWriting = false;

  constructor(
    private readonly context: Context,
    private readonly contents: LevelContents,
  ) {}

  /** Whether the table has every change made here. */
  get isSettled(): boolean {
    return this.unwritten.size + this.inFlight.size === 0;
  }

  /** Lays out the level, and then brings it up to date. */
  async start(): Promise<() => void> {
    const { world, settings, bus, report } = this.context;
    this.isLayingOut = true;
    world.scene.mirror(() => this.contents.builder.layOut(settings.level.scopes.filter(({ template }) => !template)));
    this.isLayingOut = false;
    return watchStored(bus.shared, (entry) => this.take(entry), report);
  }

  /** Names a scope among all that there have ever been. */
  keyOf(scope: AnyScope): string {
    return keyOfScope(scope.id, this.madeScopes.get(scope));
  }

  /** Whether the table has the latest change made here to a part. */
  isWritten(part: LayoutPart): boolean {
    const key = keyOfPart(part);
    return !this.unwritten.has(key) && !this.inFlight.has(key);
  }

  /** Whether the table has a scope that was made here. */
  isRecorded(scope: AnyScope): boolean {
    const record = this.known.get(keyOfPart(scope))?.record as ScopeRecord | null | undefined;
    return record?.salt === this.madeScopes.get(scope)?.salt;
  }

  /** Whether the scope with that key has been destroyed or replaced. The table is asked, as the watch may be behind. */
  async isGone(scopeKey: string): Promise<boolean> {
    const id = this.contents.source(scopeKey) ? scopeKey : scopeKey.replace(/ #\d+$/, '');
    const key = JSON.stringify(['scope', id] satisfies PartName);
    const value = this.known.has(key) && (await this.context.bus.shared.read(key))?.value;
    if (!value) return false;
    const record = retrieve<ScopeRecord | null>(value, `the record of ${key}`);
    return record === null || keyOfScope(id, record) !== scopeKey;
  }

  /** Keeps a scope's destruction from the table until the function that it returns is called. */
  hold(scope: AnyScope): () => void {
    this.held.add(scope);
    return () => {
      this.held.delete(scope);
      this.writeSoon();
    };
  }

  /** The scope of the level whose workers may own this one. */
  sponsorOf(scope: AnyScope): string | null {
    const made = this.madeScopes.get(scope);
    return made ? made.sponsor : scope.id;
  }

  layoutChanged(part: LayoutPart): void {
    const { world, settings } = this.context;
    const { scene } = world;
    if (part instanceof Scope) {
      if (part.destroyed) this.onScopeDestroyed(part);
      else if (part.custody !== null) return;
      part.custody ??= new Custody(settings.bandDepth);
    }
    const key = keyOfPart(part);
    if (this.isLayingOut && part instanceof Link) this.fromLevel.set(key, describeLink(part).far);
    if (scene.mirroring) return;
    if (part instanceof Scope && !part.destroyed) {
      const owned = settings.scopes.find((id) => world.scope(id)?.remote === false);
      const sponsor = owned ?? settings.scopes[0] ?? null;
      this.madeScopes.set(part, { dimensions: part.dimensions, salt: scene.nextSerial(), sponsor });
      this.onScopeMade(part);
    }
    this.unwritten.set(key, { part, since: scene.clock.firstVisibleTick });
    this.writeSoon();
  }

  /** Runs something whose changes to links must not last. */
  discarding(change: () => void): void {
    const { world } = this.context;
    const before = new Map(world.portals.flatMap(({ links }) => links).map((link) => [link, link.isOpen]));
    const unwritten = new Set(this.unwritten.keys());
    change();
    world.scene.mirror(() => {
      for (const [link, wasOpen] of before) {
        if (link.destroyed || link.isOpen === wasOpen) continue;
        link.setOpen(wasOpen, world.scene.clock.firstVisibleTick);
        if (!unwritten.has(keyOfPart(link))) this.unwritten.delete(keyOfPart(link));
      }
    });
  }

  private describe(key: string, part: LayoutPart, since: number): PartRecord {
    if (part.destroyed) return null;
    if (part instanceof Portal) return describePortal(part);
    if (part instanceof Scope)
      return { ...(this.madeScopes.get(part) as ScopeRecord), copy: this.contents.builder.copies.get(part) ?? null };
    const { far, isOpen } = describeLink(part);
    return { far: JSON.stringify(far) === JSON.stringify(this.fromLevel.get(key)) ? null : far, isOpen, since };
  }

  private writeSoon(): void {
    if (!this.isWriting) this.context.waits.run(Promise.resolve().then(() => this.writeAll()));
    this.isWriting = true;
  }

  /** Writes in rounds, so that a key never has two writes on their way. */
  private async writeAll(): Promise<void> {
    const { unwritten, inFlight, context } = this;
    for (;;) {
      const round = [...unwritten]
        .filter(([, { part }]) => !this.held.has(part))
        .map(([key, { part, since }]) => ({ key, record: this.describe(key, part, since) }));
      if (round.length === 0) break;
      for (const { key } of round) {
        unwritten.delete(key);
        inFlight.add(key);
      }
      await Promise.all(round.map(({ key, record }) => this.write(key, record)));
      const overtaken = round.filter(({ key, record }) => this.known.get(key)?.record !== record);
      for (const { key } of overtaken) if (!unwritten.has(key)) context.guard(() => this.apply(key));
      inFlight.clear();
      context.waits.check();
    }
    this.isWriting = false;
    context.waits.check();
  }

  private async write(key: string, record: PartRecord): Promise<void> {
    const { bus, waits } = this.context;
    const revision = (await waits.persist(() => bus.shared.write(key, store(record)))) as number;
    this.written = Math.max(this.written, revision);
    if (revision >= (this.known.get(key)?.revision ?? 0)) this.known.set(key, { record, revision });
  }

  private take({ key, value, revision }: Entry): void {
    this.revision = revision;
    if (value !== null && isKeyOfPart(key) && revision > (this.known.get(key)?.revision ?? 0)) {
      this.known.set(key, { record: retrieve<PartRecord>(value, `the record of ${key}`), revision });
      this.stalled.add(key);
      for (let progress = true; progress; ) {
        const ready = [...this.stalled].filter(
          (waiting) => !this.unwritten.has(waiting) && !this.inFlight.has(waiting),
        );
        progress = ready.filter((waiting) => this.apply(waiting)).length > 0;
      }
    }
    this.context.waits.check();
  }

  /** Makes the world match a key's record. Returns false if that must wait. */
  private apply(key: string): boolean {
    const { world } = this.context;
    const [kind, id, party = null] = JSON.parse(key) as PartName;
    const record = this.known.get(key)?.record ?? null;
    this.stalled.delete(key);
    const isDone = world.scene.mirror(() => {
      if (kind === 'scope') return this.applyScope(id, record as ScopeRecord | null);
      if (kind === 'portal') return this.applyPortal(id, record as PortalState | null);
      return this.applyLink(key, id, party, record as LinkRecord | null);
    });
    if (!isDone) this.stalled.add(key);
    // A volume on the other side has let go of a door that one here still holds.
    const link = kind === 'link' ? world.portal(id)?.linkFor(party) : null;
    if (link && isHeld(link)) link.open();
    return isDone;
  }

  private applyScope(id: string, record: ScopeRecord | null): boolean {
    const { world } = this.context;
    const scope = world.scope<2 | 3>(id);
    if (record !== null && scope && this.madeScopes.get(scope)?.salt === record.salt) return true;
    scope?.destroy();
    if (record === null) return true;
    const template = record.copy && this.contents.source(record.copy.templateId);
    if (template) this.contents.builder.layOut([template], record.copy);
    else world.createScope(id, { dimensions: record.dimensions });
    this.madeScopes.set(world.scope(id) as AnyScope, record);
    return true;
  }

  private applyPortal(id: string, record: PortalState | null): boolean {
    const { world } = this.context;
    const scope = record && world.scope<2 | 3>(record.near.scope);
    if (record === null) world.portal(id)?.destroy();
    else if (scope) restorePortal(world, { ...record, near: { ...record.near, scope } });
    return scope !== undefined;
  }

  private applyLink(key: string, portalId: string, party: Link['party'], record: LinkRecord | null): boolean {
    const { world } = this.context;
    const portal = world.portal<2 | 3>(portalId);
    if (record === null) {
      const link = portal?.linkFor(party);
      if (link?.party === party) link.destroy();
      return true;
    }
    const far = record.far ?? this.fromLevel.get(key);
    const scope = far && world.scope<2 | 3>(far.scope);
    if (!portal || !scope) return far === undefined;
    const since = Math.min(record.since, world.scene.clock.firstVisibleTick);
    restoreLink(portal, { party, far: { ...far, scope }, isOpen: record.isOpen }, since);
    return true;
  }
}
