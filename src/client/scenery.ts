// Keeps a client's scopes, portals and links as its view says. Call its methods inside `scene.mirror`.
import { type Dimensions, Scope, type World } from '../index.js';
import type { AnyPortal } from '../portals/portal.js';
import { type FaceState, restoreLink, restorePortal } from '../replication/layout.js';
import type { DoorState, Surroundings } from '../replication/protocol.js';
import type { Replica } from '../replication/replica.js';
import { Custody } from '../scene/custody.js';
import type { AnyEntity } from '../scene/entity.js';
import type { AnyScope } from '../scene/scope.js';

export class Scenery {
  readonly scopes = new Map<string, AnyScope>();
  /** The scopes whose snapshots have come. */
  private readonly filled = new Set<AnyScope>();
  private readonly keys = new WeakMap<AnyScope, string>();
  private portals = new Set<AnyPortal>();
  /** By portal: what stands for the scope that it leads to. No two share one, or their faces would meet there. */
  private unknowns = new Map<string, AnyScope>();

  constructor(
    private readonly world: World,
    private readonly replica: Replica,
  ) {}

  /** Makes the scopes that are new. Queries do not see into one until its snapshot has come. */
  addScopes({ scopes }: Surroundings): void {
    for (const [id, dimensions, key] of scopes) {
      const known = this.scopes.get(id);
      if (known?.dimensions === dimensions && this.keys.get(known) === key && !known.destroyed) continue;
      if (known !== undefined) this.drop(known);
      const scope = this.world.createScope(id, { dimensions });
      scope.custody = new Custody(0);
      this.scopes.set(id, scope);
      this.keys.set(scope, key);
    }
  }

  noteFilled(id: string): void {
    const scope = this.scopes.get(id);
    if (scope !== undefined) this.filled.add(scope);
  }

  /**
   * Lets queries into the filled scopes, except those whose replicas are out of date.
   * @returns whether that changed anything
   */
  trustAllBut(isStale: (scope: AnyScope) => boolean): boolean {
    let hasChanged = false;
    for (const scope of this.filled) {
      if (scope.remote === isStale(scope)) continue;
      scope.custody = scope.remote ? null : new Custody(0);
      hasChanged = true;
    }
    return hasChanged;
  }

  /** Puts the doors in place, and removes all that is no longer held. */
  arrange({ scopes, doors }: Surroundings): void {
    const { portals, unknowns } = this;
    this.unknowns = new Map();
    this.portals = new Set(doors.map((door) => this.place(door, unknowns.get(door.portal.id))));
    for (const portal of portals) if (!this.portals.has(portal)) portal.destroy();
    for (const [id, unknown] of unknowns)
      if (this.unknowns.get(id) !== unknown) for (const root of unknown.roots.toArray()) root.destroy();
    const held = new Set(scopes.map(([id]) => id));
    for (const [id, scope] of this.scopes) if (!held.has(id)) this.drop(scope);
  }

  /** Removes the replicas that have been handed over to scopes that are not held, since no feed will take them up. */
  emptyStandIns(own: AnyEntity | null): void {
    for (const unknown of this.unknowns.values())
      if (unknown.roots.length > 0 && unknown !== own?.home) this.replica.forgetScope(unknown);
  }

  private place({ portal: state, link }: DoorState, unknown: AnyScope | undefined): AnyPortal {
    const { dimensions } = this.held(state.near.scope ?? link?.far.scope);
    const locate = ({ scope, pose }: FaceState<string | null>) => ({
      scope: scope === null ? this.standIn(state.id, dimensions, unknown) : this.held(scope),
      pose,
    });
    const portal = restorePortal(this.world, { ...state, near: locate(state.near) });
    for (const other of portal.links) if (other.party !== link?.party) other.destroy();
    if (link !== null) restoreLink(portal, { ...link, far: locate(link.far) });
    return portal;
  }

  private held(id: string | null | undefined): AnyScope {
    const scope = this.scopes.get(id as string);
    if (scope === undefined) throw new RangeError('a door is in no scope that is held');
    return scope;
  }

  /** A nameless scope that the world does not list, and in which every query is truncated. */
  private standIn(portalId: string, dimensions: Dimensions, earlier: AnyScope | undefined): AnyScope {
    const scope = earlier?.dimensions === dimensions ? earlier : new Scope(this.world, '', dimensions);
    scope.custody ??= new Custody(0);
    this.unknowns.set(portalId, scope);
    return scope;
  }

  private drop(scope: AnyScope): void {
    this.replica.forgetScope(scope);
    this.scopes.delete(scope.id);
    this.filled.delete(scope);
    scope.destroy();
  }
}
