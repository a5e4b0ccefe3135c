import { requireChoice } from '../../math/checks.js';
import type { Dimensions } from '../../math/input.js';
import type { Entity } from '../../scene/entity.js';
import { type ReadyMadeOptions, ReadyMadeVolume, requireVolumeArguments } from './ready-made-volume.js';

/** How a despawn volume removes its visitors. */
export interface DespawnConfig extends ReadyMadeOptions {
  /** Default `'destroy'`. Pooled entities want `'deactivate'`. */
  readonly action?: 'destroy' | 'deactivate';
}

/** Destroys or deactivates each visitor. */
export class DespawnVolume<D extends Dimensions = 3> extends ReadyMadeVolume<D> {
  private readonly destroys: boolean;

  constructor(entity: Entity<D>, config: DespawnConfig = {}) {
    requireVolumeArguments(entity, config);
    const action = requireChoice(config.action ?? 'destroy', ['destroy', 'deactivate'], 'action');
    super(entity, config);
    this.destroys = action === 'destroy';
  }

  protected override begin(visitor: Entity<D>): void {
    if (!this.isStillAround(visitor)) return;
    if (this.destroys) visitor.destroy();
    else visitor.active = false;
  }
}
