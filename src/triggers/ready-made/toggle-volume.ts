import { requireBoolean, requireChoice } from '../../math/checks.js';
import type { Dimensions } from '../../math/input.js';
import type { AnyEntity, Entity } from '../../scene/entity.js';
import { HOLDINGS } from '../hidden.js';
import { type Holdings, holdAll, releaseAll, type SwitchAction, switchAll } from './holds.js';
import { type ReadyMadeOptions, ReadyMadeVolume, requireVolumeArguments } from './ready-made-volume.js';
import { findTargets, type Target } from './targets.js';

/** What a toggle switches, and how. */
export interface ToggleConfig extends ReadyMadeOptions {
  readonly targets: readonly Target[];
  /** Default `'on'`. */
  readonly action?: 'on' | 'off' | 'flip';
  /** Whether to act for the first visitor only, and do the opposite when the last one leaves. Default `false`. */
  readonly revert?: boolean;
}

/** Switches named entities on or off when a visitor enters. */
export class ToggleVolume<D extends Dimensions = 3> extends ReadyMadeVolume<D> {
  private readonly targets: AnyEntity[];
  private readonly action: SwitchAction;
  private readonly revert: boolean;
  private inside = 0;

  constructor(entity: Entity<D>, config: ToggleConfig) {
    const targets = findTargets(requireVolumeArguments(entity, config), config.targets);
    const action = requireChoice(config.action ?? 'on', ['on', 'off', 'flip'] as const, 'action');
    const revert = requireBoolean(config.revert ?? false, 'revert');
    super(entity, config);
    this.targets = targets;
    this.action = action;
    this.revert = revert;
  }

  /** @internal */
  override get [HOLDINGS](): Holdings | null {
    return this.revert && this.inside > 0 ? { targets: this.targets, action: this.action, links: [] } : null;
  }

  protected override begin(): void {
    this.inside++;
    if (!this.revert) switchAll(this.targets, this.action);
    else if (this.inside === 1) holdAll(this.targets, this.action);
  }

  protected override end(): void {
    if (this.inside > 1) this.inside--;
    else this.reset();
  }

  protected override reset(): void {
    if (this.revert && this.inside > 0) releaseAll(this.targets, this.action);
    this.inside = 0;
  }
}
