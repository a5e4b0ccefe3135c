import type { Dimensions } from '../../math/input.js';
import type { AnyEntity, Entity } from '../../scene/entity.js';
import { type ReadyMadeOptions, ReadyMadeVolume, readEventName, requireVolumeArguments } from './ready-made-volume.js';

/** What a checkpoint announces. */
export interface CheckpointConfig extends ReadyMadeOptions {
  /** The name of an event for when it becomes a visitor's latest checkpoint. */
  readonly event?: string;
}

const latest = new WeakMap<AnyEntity, AnyEntity>();

/** The entity of the checkpoint that a visitor reached last, or `null`. It outlasts the visitor, for respawning. */
export function lastCheckpoint<D extends Dimensions>(visitor: Entity<D>): Entity<D> | null {
  return (latest.get(visitor) ?? null) as Entity<D> | null;
}

export function setLastCheckpoint(visitor: AnyEntity, checkpoint: AnyEntity): void {
  latest.set(visitor, checkpoint);
}

/** Becomes the `lastCheckpoint` of each visitor. */
export class CheckpointVolume<D extends Dimensions = 3> extends ReadyMadeVolume<D> {
  private readonly event: string | null;

  constructor(entity: Entity<D>, config: CheckpointConfig = {}) {
    requireVolumeArguments(entity, config);
    const event = readEventName(config.event, 'event');
    super(entity, config);
    this.event = event;
  }

  protected override begin(visitor: Entity<D>): void {
    if (latest.get(visitor)?.id === this.entity.id) return;
    setLastCheckpoint(visitor, this.entity);
    this.emit(this.event, visitor);
  }
}
