import type { Dimensions } from '../math/input.js';
import { List } from '../math/list.js';
import type { AnyLink } from '../portals/link.js';
import type { AnyPortal } from '../portals/portal.js';
import type { Sensors } from '../triggers/sensors.js';
import type { World } from '../world.js';
import type { Custody } from './custody.js';
import { type AnyEntity, Entity, type EntityOptions } from './entity.js';
import { withDescendants } from './hierarchy.js';
import { ScopeIndex } from './placement/scope-index.js';
import { requireScope } from './require-scope.js';
import type { Scene } from './scene.js';

/** A scope of either dimension. */
export type AnyScope = Scope<Dimensions>;

/** A separate scene with its own coordinates. Scopes touch only through portals. Made by `world.createScope`. */
export class Scope<D extends Dimensions = 3> {
  /** @internal */
  readonly index = new ScopeIndex();
  /** @internal */
  readonly roots = new List<AnyEntity>();
  /** @internal The portals that start here and the links that lead here. */
  readonly dependents = new Set<AnyPortal | AnyLink>();
  /** @internal */
  readonly scene: Scene;
  /** @internal */
  sensors: Sensors | null = null;
  /** @internal `null` in a world that is all in one process. */
  custody: Custody | null = null;
  /** @internal */
  changes = 0;
  /** @internal Changes whenever it gains a face. No two scopes that have faces share one. */
  facesStamp = 0;
  /** @internal How many entities it has. */
  population = 0;
  private gone = false;

  /** @internal */
  constructor(
    /** The world that it is part of. */
    readonly world: World,
    /** Its name, unique in its world. */
    readonly id: string,
    /** Whether it takes 2D or 3D values. */
    readonly dimensions: D,
  ) {
    this.scene = world.scene;
  }

  /** Whether `destroy` has been called. */
  get destroyed(): boolean {
    return this.gone;
  }

  /** Whether another process owns it, so that all it holds here are ghosts. */
  get remote(): boolean {
    return this.custody?.remote === true;
  }

  /** Rises whenever a collider or a face in it comes, goes or changes. Moves within it and changes of layer do not count. */
  get revision(): number {
    return this.changes;
  }

  /** Every entity in it, parents before their children, in a new array. */
  get entities(): Entity<D>[] {
    return withDescendants(this.roots.toArray()) as Entity<D>[];
  }

  /**
   * Adds an entity.
   * @example scope.createEntity({ name: 'guard', position: { x: 0, y: 1, z: 0 }, body: 'character' })
   */
  createEntity(options: EntityOptions<D> = {}): Entity<D> {
    this.scene.requireWritable();
    requireScope(this, this.scene, 'scope');
    if (this.remote && !this.scene.mirroring && !options?.parent)
      throw new RangeError(`scope "${this.id}" is not owned by this process, so no entity can be made in it here`);
    return new Entity(this, options);
  }

  /** The oldest entity in this scope with that name, if there is one. */
  find(name: string): Entity<D> | undefined {
    return this.scene.names.oldestIn(this, name) as Entity<D> | undefined;
  }

  /** Removes it with its entities, the portals that start in it and the links into it. */
  destroy(): void {
    if (this.gone) return;
    this.scene.requireWritable();
    this.gone = true;
    this.world.forgetScope(this);
    for (const dependent of [...this.dependents]) dependent.destroy();
    for (const root of this.roots.toArray()) root.remove();
    this.sensors = null;
    this.scene.finishChange();
  }
}
