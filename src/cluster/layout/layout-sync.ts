// Every worker has the whole layout, and any may change it. A change is written to the shared table, whose order
// settles conflicts, and the others take it from there.
import type { Link } from '../../portals/link.js';
import { Portal } from '../../portals/portal.js';
import { describeLink, describePortal, restoreLink, restorePortal } from '../../replication/layout.js';
import { Custody } from '../../scene/custody.js';
import type { LayoutPart, SceneObserver } from '../../scene/observer.js';
import { type AnyScope, Scope } from '../../scene/scope.js';
import { isHeld } from '../../triggers/ready-made/holds.js';
import type { Entry } from '../bus/bus.js';
import { watchStored } from '../bus/stored.js';
import type { Context } from '../context.js';
import type { LevelContents } from '../ownership/level-contents.js';
import {
  type Intent,
  idOfScopeKey,
  keyOfPart,
  keyOfScope,
  type LinkRecord,
  type PartName,
  type PartRecord,
  type PortalRecord,
  rankOfKey,
  type ScopeRecord,
} from './layout-records.js';
import { LayoutTable } from './layout-table.js';
import { type Change, LayoutWriter } from './layout-writer.js';

/** How long (ms) word of a scope that another worker has just made is waited for. */
const SCOPE_WAIT_MS = 2000;

export class LayoutSync implements SceneObserver {
  /** Told of a scope that the game has made here, and of any scope that has been destroyed. */
  onScopeMade: (scope: AnyScope) => void = () => {};
  onScopeDestroyed: (scope: AnyScope) => void = () => {};
  /** Told of a scope made here whose id another worker got first. It is to call `join`, or destroy the scope. */
  onScopeBeaten: (scope: AnyScope) => void = () => {};
  readonly table: LayoutTable;
  readonly writer: LayoutWriter;

  /** The revision of each key that the world has caught up with. */
  private readonly shown = new Map<string, number>();
  private readonly fromLevel = new Map<string, PortalRecord | LinkRecord>();
  private readonly madeScopes = new WeakMap<AnyScope, Omit<ScopeRecord, 'copy'>>();
  /** The scopes made here that the table has not taken. */
  private readonly unrecorded = new WeakSet<AnyScope>();
  /** Keys whose records name something which has not come yet, or wait for a change made here to be written. */
  private readonly stalled = new Set<string>();
  /** The first tick that shows each part as it is now. */
  private readonly shownSince = new WeakMap<LayoutPart, number>();
  private isStarted = false;

  constructor(
    private readonly context: Context,
    private readonly contents: LevelContents,
  ) {
    this.table = new LayoutTable(context);
    this.writer = new LayoutWriter(context, this.table, {
      shown: this.shown,
      describe: (key, change) => this.describe(key, change),
      catchUp: (keys) => this.catchUp(keys),
      isInLevel: (key) => this.isInLevel(key),
      written: (part) => part instanceof Scope && this.unrecorded.delete(part),
    });
  }

  /** Lays out the level, and then brings it up to date. */
  async start(): Promise<() => void> {
    const { world, settings, bus, report } = this.context;
    world.scene.mirror(() => this.contents.builder.layOut(settings.level.scopes.filter(({ template }) => !template)));
    for (const portal of world.portals) {
      this.fromLevel.set(keyOfPart(portal), { ...describePortal(portal), scopeKey: portal.near.scope.id });
      for (const link of portal.links) {
        const { far, isOpen } = describeLink(link);
        this.fromLevel.set(keyOfPart(link), { far, isOpen, scopeKey: far.scope });
      }
    }
    const stop = await watchStored(bus.shared, (entry) => this.take(entry), report);
    this.isStarted = true;
    return stop;
  }

  /** Only the marker of a part that the level has says more than no record would. */
  tidy(): Promise<void> {
    const isNeeded = (key: string) => this.isInLevel(key) || this.writer.isPending(key);
    return this.table.tidy(isNeeded, (key) => {
      if (this.table.get(key)?.revision !== this.shown.get(key)) this.catchUp([key]);
    });
  }

  /** Names a scope among all that there have ever been. */
  keyOf(scope: AnyScope): string {
    return keyOfScope(scope.id, this.madeScopes.get(scope));
  }

  /** The scope of that id, unless it has another key than the one given. */
  findScope(id: string, key: string | undefined): AnyScope | undefined {
    const scope = this.context.world.scope<2 | 3>(id);
    return scope && (key === undefined || key === this.keyOf(scope)) ? scope : undefined;
  }

  /** The same, for a scope that a message names. That can outrun the table. */
  async seekScope(id: string, key: string | undefined): Promise<AnyScope | undefined> {
    await this.context.waits.until(() => this.findScope(id, key) !== undefined, SCOPE_WAIT_MS);
    return this.findScope(id, key);
  }

  /** Whether the latest change made here to a part has been written, refused or undone. */
  isDecided(part: LayoutPart): boolean {
    return !this.writer.isPending(keyOfPart(part));
  }

  /** Whether the table has taken a scope that was made here. */
  isRecorded(scope: AnyScope): boolean {
    return !this.unrecorded.has(scope);
  }

  /** Whether the scope with that key has been destroyed or replaced. */
  async isGone(scopeKey: string): Promise<boolean> {
    const id = this.contents.source(scopeKey) ? scopeKey : idOfScopeKey(scopeKey);
    const key = JSON.stringify(['scope', id] satisfies PartName);
    // What is stored of a scope that an edit took out of the level is kept.
    if (id === scopeKey && this.table.get(key) === undefined) return false;
    const record = (await this.table.read(key)) as ScopeRecord | null | undefined;
    return record === null || keyOfScope(id, record) !== scopeKey;
  }

  /** The key of the other worker's scope that a beaten one can join, if it can. */
  keyOfRival(scope: AnyScope): string | undefined {
    const record = this.recordOf(scope);
    return record?.dimensions === scope.dimensions ? keyOfScope(scope.id, record) : undefined;
  }

  /** Makes a beaten scope stand for the other worker's, and returns true. If it cannot, the scope is replaced. */
  join(scope: AnyScope): boolean {
    const record = this.recordOf(scope);
    const canJoin = this.keyOfRival(scope) !== undefined;
    if (record && canJoin) {
      this.madeScopes.set(scope, record);
      this.contents.forget(scope, record.copy);
    } else if (record) {
      const clash = `another worker made scope "${scope.id}" first, in ${record.dimensions}D`;
      this.context.report(new Error(`${clash}, so the one made here is destroyed`));
    }
    this.unrecorded.delete(scope);
    this.catchUp([keyOfPart(scope)]);
    return canJoin;
  }

  /** Resolves once each of these writes has landed and shows here, or never can. */
  async fence(intents: readonly Intent[]): Promise<void> {
    const { table, context } = this;
    const open = intents.filter(([key, expected]) => (table.get(key)?.revision ?? 0) <= expected);
    await Promise.all(open.map((intent) => context.waits.persist(() => table.fence(intent))));
    this.catchUp(open.map(([key]) => key));
  }

  /** The scope of the level whose workers may own this one. */
  sponsorOf(scope: AnyScope): string | null {
    const made = this.madeScopes.get(scope);
    return made ? made.sponsor : scope.id;
  }

  layoutChanged(part: LayoutPart): void {
    const { world, settings } = this.context;
    const { scene } = world;
    this.shownSince.set(part, scene.clock.firstVisibleTick);
    if (part instanceof Scope) {
      if (part.destroyed) this.onScopeDestroyed(part);
      else if (part.custody !== null) return;
      part.custody ??= new Custody(settings.bandDepth);
    }
    if (scene.mirroring) return;
    if (part instanceof Scope && !part.destroyed) {
      const owned = settings.scopes.find((id) => world.scope(id)?.remote === false);
      const sponsor = owned ?? settings.scopes[0] ?? null;
      this.madeScopes.set(part, { dimensions: part.dimensions, salt: scene.nextSerial(), sponsor });
      this.unrecorded.add(part);
    }
    this.writer.add(part);
    if (part instanceof Scope && !part.destroyed) this.onScopeMade(part);
  }

  private isInLevel(key: string): boolean {
    const [kind, id] = JSON.parse(key) as PartName;
    return kind === 'scope'
      ? this.contents.source(id) !== undefined
      : this.fromLevel.has(key) || this.comesWithCopy(key);
  }

  /** Whether each worker makes the part itself, as it lays out a copy of a template. */
  private comesWithCopy(key: string): boolean {
    const [kind, id, party] = JSON.parse(key) as PartName;
    const copy = kind === 'scope' ? undefined : this.contents.copyWithPortal(id);
    return copy !== undefined && (kind === 'portal' || party === copy.party);
  }

  private recordOf(scope: AnyScope): ScopeRecord | null | undefined {
    return this.table.get(keyOfPart(scope))?.record as ScopeRecord | null | undefined;
  }

  private linkInLevel(key: string): LinkRecord | undefined {
    return this.fromLevel.get(key) as LinkRecord | undefined;
  }

  private describe(key: string, { part, since }: Change): PartRecord {
    if (part.destroyed) return null;
    if (part instanceof Portal)
      return { ...describePortal(part), since, scopeKey: this.lastingKeyOf(part.nearAt.current.scope) };
    if (part instanceof Scope)
      return { ...(this.madeScopes.get(part) as ScopeRecord), copy: this.contents.builder.copies.get(part) ?? null };
    const { far, isOpen } = describeLink(part);
    const scopeKey = this.lastingKeyOf(part.farAt.current.scope);
    const original = this.linkInLevel(key);
    const isInPlace = scopeKey === original?.scopeKey && JSON.stringify(far) === JSON.stringify(original.far);
    return isInPlace ? { far: null, isOpen, since } : { far, isOpen, since, scopeKey };
  }

  /** A scope's parts are written after it, so one that is still unrecorded by then is about to join its rival. */
  private lastingKeyOf(scope: AnyScope): string {
    return (this.unrecorded.has(scope) && this.keyOfRival(scope)) || this.keyOf(scope);
  }

  private take(entry: Entry): void {
    this.table.advance(entry.revision, !this.isStarted);
    if (this.table.take(entry)) this.catchUp([entry.key]);
    this.context.waits.check();
  }

  private catchUp(keys: Iterable<string>): void {
    const { stalled, writer, context } = this;
    for (const key of keys) stalled.add(key);
    const ready = [...stalled].filter((key) => !writer.isPending(key));
    for (const key of ready.sort((a, b) => rankOfKey(a) - rankOfKey(b))) context.guard(() => this.apply(key));
  }

  /** Makes the world match a key's record, or else the level. */
  private apply(key: string): void {
    const { world } = this.context;
    const [kind, id, party = null] = JSON.parse(key) as PartName;
    const known = this.table.get(key);
    const isStored = known?.record !== undefined;
    const record = isStored ? known.record : (this.fromLevel.get(key) ?? null);
    const portal = kind === 'scope' ? undefined : world.portal<2 | 3>(id);
    const links = kind === 'portal' && record !== null ? (portal?.links ?? []) : [];
    this.stalled.delete(key);
    const isDone = world.scene.mirror(() => {
      if (kind === 'scope') return isStored ? this.applyScope(id, record as ScopeRecord | null) : this.resetScope(id);
      if (!isStored && this.comesWithCopy(key)) return true;
      return this.backdated(kind === 'portal' ? portal : portal?.linkFor(party), known?.since, () =>
        kind === 'portal'
          ? this.applyPortal(id, record as PortalRecord | null)
          : this.applyLink(key, id, party, record as LinkRecord | null),
      );
    });
    if (!isDone) this.stalled.add(key);
    else if (known) this.shown.set(key, known.revision);
    else this.shown.delete(key);
    // A portal that is made anew, at another size, loses its links. Their new records may have come first.
    if (portal?.destroyed && links.length > 0) this.catchUp(links.map(keyOfPart));
    // A volume on the other side has let go of a door that one here still holds.
    const link = kind === 'link' ? world.portal(id)?.linkFor(party) : null;
    if (link && isHeld(link)) link.open();
  }

  /** Has history show a change from the tick that it was made in, though never from before the part's last. */
  private backdated(part: LayoutPart | null | undefined, since: number | undefined, change: () => boolean): boolean {
    const { clock } = this.context.world.scene;
    const earliest = (part && this.shownSince.get(part)) ?? 0;
    clock.backdatedBy = since === undefined ? 0 : Math.max(0, clock.firstVisibleTick - Math.max(since, earliest));
    try {
      return change();
    } finally {
      clock.backdatedBy = 0;
    }
  }

  private applyScope(id: string, record: ScopeRecord | null): boolean {
    const { world } = this.context;
    const scope = world.scope<2 | 3>(id);
    if (record !== null && scope && this.madeScopes.get(scope)?.salt === record.salt) return true;
    if (record !== null && scope?.remote === false && this.unrecorded.has(scope)) {
      this.onScopeBeaten(scope);
      return false;
    }
    scope?.destroy();
    if (record === null) return true;
    const template = record.copy && this.contents.source(record.copy.templateId);
    if (template) this.contents.builder.layOut([template], record.copy);
    else world.createScope(id, { dimensions: record.dimensions });
    this.madeScopes.set(world.scope(id) as AnyScope, record);
    return true;
  }

  private resetScope(id: string): boolean {
    const { world } = this.context;
    const [scope, source] = [world.scope<2 | 3>(id), this.contents.source(id)];
    if (scope && this.madeScopes.has(scope)) scope.destroy();
    if (source && !source.template && !world.scope(id)) world.createScope(id, { dimensions: source.dimensions });
    return true;
  }

  private applyPortal(id: string, record: PortalRecord | null): boolean {
    const { world } = this.context;
    const scope = record && this.findScope(record.near.scope, record.scopeKey);
    if (record === null) world.portal(id)?.destroy();
    else if (scope) {
      const isNew = world.portal(id) === undefined;
      const portal = restorePortal(world, { ...record, near: { ...record.near, scope } });
      if (isNew && record === this.fromLevel.get(keyOfPart(portal))) this.contents.offerCopies(portal);
    }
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
    const { far, scopeKey } = (record.far === null && this.linkInLevel(key)) || record;
    const scope = far && this.findScope(far.scope, scopeKey);
    if (!portal || !scope) return !far;
    restoreLink(portal, { party, far: { ...far, scope }, isOpen: record.isOpen });
    return true;
  }
}
