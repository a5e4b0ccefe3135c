// Puts entities into a worker's own scopes and takes them out, for handovers and checkpoints. Call these inside
// `scene.mirror`.
import { restore } from '../../replication/restore.js';
import type { ShapeRef, ShapeTable } from '../../replication/shapes.js';
import type { EntityState } from '../../replication/state.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Context } from '../context.js';
import type { Census } from './census.js';

export class Residents {
  constructor(
    private readonly context: Context,
    private readonly census: Census,
  ) {}

  /** Makes entities, or updates those of the scope that have their ids. Parents come first. */
  admit(scope: AnyScope, states: readonly EntityState[], shapes: ShapeTable): AnyEntity[] {
    const shapeOf = (ref: ShapeRef) => this.context.shapes.resolve(ref, shapes);
    const admitted: AnyEntity[] = [];
    for (const state of states) {
      const known = this.census.findIn(scope, state.id);
      // It takes its colliders from a level that no longer has it.
      if (known === undefined && state.colliders === null) continue;
      const setting = { scope, parent: this.census.findIn(scope, state.parent) ?? null, shapeOf };
      try {
        admitted.push(restore(known, state, setting));
      } catch (cause) {
        // Values that cannot be read must cost neither their entity nor those after it. Any other fault comes again.
        admitted.push(
          restore(this.census.findIn(scope, state.id), { ...state, replicated: null, secrets: null }, setting),
        );
        this.context.report(new Error(`entity "${state.name}" came without its data, which cannot be read`, { cause }));
      }
    }
    return admitted;
  }

  /**
   * Destroys the entities of a scope that have these ids, but not their other children.
   * @param mayLiveOn whether the volumes that target them are to look for them elsewhere
   */
  evict(scope: AnyScope, ids: ReadonlySet<number>, mayLiveOn = true): void {
    const leaving = [...ids].flatMap((id) => this.census.findIn(scope, id) ?? []);
    for (const child of leaving.flatMap((entity) => entity.children)) if (!ids.has(child.id)) child.setParent(null);
    for (const entity of leaving) entity.departed = mayLiveOn;
    for (const entity of leaving) entity.destroy();
  }
}
