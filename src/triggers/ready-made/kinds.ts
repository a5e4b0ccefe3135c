import { invalid, requireChoice, requireObject, requireString } from '../../math/checks.js';
import type { Dimensions } from '../../math/input.js';
import type { Entity } from '../../scene/entity.js';
import { TriggerVolume } from '../trigger-volume.js';
import { type CheckpointConfig, CheckpointVolume } from './checkpoint-volume.js';
import { type DespawnConfig, DespawnVolume } from './despawn-volume.js';
import { type DoorConfig, DoorVolume } from './door-volume.js';
import { type EventConfig, EventVolume } from './event-volume.js';
import { PressurePlate, type PressurePlateConfig } from './pressure-plate.js';
import { type PulseConfig, PulseVolume } from './pulse-volume.js';
import { type TeleportConfig, TeleportVolume } from './teleport-volume.js';
import { type ToggleConfig, ToggleVolume } from './toggle-volume.js';

/** The configuration of each kind of volume. Add your own kinds to it by declaration merging. */
export interface TriggerConfigs<D extends Dimensions = 3> {
  event: EventConfig<D>;
  toggle: ToggleConfig;
  door: DoorConfig;
  pressurePlate: PressurePlateConfig;
  teleport: TeleportConfig;
  despawn: DespawnConfig;
  pulse: PulseConfig;
  checkpoint: CheckpointConfig;
}

/** Plain data that describes a volume. */
export type TriggerConfig<D extends Dimensions = 3> = {
  [Kind in keyof TriggerConfigs<D>]: { readonly kind: Kind } & TriggerConfigs<D>[Kind];
}[keyof TriggerConfigs<D>];

/** A class of volume that is made from an entity and its configuration. */
export type TriggerKind = new (entity: never, config: never) => TriggerVolume<Dimensions>;

const kinds = new Map<string, TriggerKind>([
  ['event', EventVolume],
  ['toggle', ToggleVolume],
  ['door', DoorVolume],
  ['pressurePlate', PressurePlate],
  ['teleport', TeleportVolume],
  ['despawn', DespawnVolume],
  ['pulse', PulseVolume],
  ['checkpoint', CheckpointVolume],
]);

/** The names that `createTrigger` and level files know. */
export function triggerKinds(): string[] {
  return [...kinds.keys()];
}

/** Lets `createTrigger` and level files make a volume of your own. Extend `ReadyMadeVolume` to get the modifiers. */
export function registerTriggerKind(kind: string, volumeClass: TriggerKind): void {
  if (!(volumeClass?.prototype instanceof TriggerVolume))
    throw invalid('volumeClass', 'a subclass of TriggerVolume', volumeClass);
  if ((kinds.get(requireString(kind, 'kind')) ?? volumeClass) !== volumeClass)
    throw new RangeError(`kind "${kind}" is already registered`);
  kinds.set(kind, volumeClass);
}

/**
 * Makes a volume from plain data. What it names must exist already.
 * @example createTrigger(mat, { kind: 'door', portal: 'front-door', requiredTag: 'Player' })
 */
export function createTrigger<D extends Dimensions>(
  entity: Entity<D>,
  config: NoInfer<TriggerConfig<D>>,
): TriggerVolume<D> {
  const kind = requireChoice<string>(requireObject(config, 'config').kind, triggerKinds(), 'kind');
  const Volume = kinds.get(kind) as TriggerKind;
  return new Volume(entity as never, config as never) as TriggerVolume<D>;
}
