// Makes the level's volumes, wherever their entities have got to. An entity's id says which volume is its own, so
// its baggage need hold only what has changed since.

import type { Dimensions, TriggerVolume } from '../../index.js';
import { type NamedTarget, targetsOf } from '../../level/trigger-references.js';
import { addVolume, type Copy, idIn } from '../../level/world-builder.js';
import { setBaggage } from '../../replication/state.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { SceneObserver } from '../../scene/observer.js';
import { TIMING } from '../../triggers/hidden.js';
import { ReadyMadeVolume } from '../../triggers/ready-made/ready-made-volume.js';
import { FoundTarget } from '../../triggers/ready-made/targets.js';
import type { Context } from '../context.js';
import type { Birthplace } from '../ownership/birthplace.js';
import type { LevelContents } from '../ownership/level-contents.js';
import type { Census } from './census.js';
import { InheritedHolds, type PlainHoldings } from './inherited-holds.js';

type AnyVolume = TriggerVolume<Dimensions>;
type Settings = Pick<AnyVolume, 'enabled' | 'requiredTag' | 'triggeringLayers'>;

interface Baggage {
  /** When the volume acts again. */
  readyAt?: number;
  /** The settings that the game has changed. */
  volume?: Partial<Settings> | 'destroyed';
  /** What a checkpoint caught it holding. A volume that is handed over lets go itself. */
  holdings?: PlainHoldings;
  /** The template's copy that the entity has left, which no other worker could tell from its id. */
  bornIn?: [key: string, copy: Copy];
}

interface Made {
  readonly volume: AnyVolume;
  readonly atFirst: Settings;
}

const baggageOf = (entity: AnyEntity): Baggage => entity.baggage ?? {};

/** Puts how a volume is now in place of what the baggage said of it. */
function withChanges({ readyAt: _readyAt, volume: _volume, ...rest }: Baggage, { volume, atFirst }: Made): Baggage {
  const baggage: Baggage = rest;
  const changed = (Object.keys(atFirst) as (keyof Settings)[]).filter((name) => volume[name] !== atFirst[name]);
  if (volume.destroyed) baggage.volume = 'destroyed';
  else if (changed.length > 0) baggage.volume = Object.fromEntries(changed.map((name) => [name, volume[name]]));
  if (volume instanceof ReadyMadeVolume && volume[TIMING].readyAt > volume.entity.scene.clock.tick)
    baggage.readyAt = volume[TIMING].readyAt;
  return baggage;
}

export class LevelVolumes implements SceneObserver {
  readonly inherited: InheritedHolds;
  private readonly made = new WeakMap<AnyEntity, Made>();
  /** For each entity with a trigger, whether or not its volume is made on this worker. */
  private readonly origins = new WeakMap<AnyEntity, Birthplace>();
  /** For each entity with a trigger that is from no template, by id. */
  private readonly birthplaces = new Map<number, Birthplace>();

  constructor(
    private readonly context: Context,
    private readonly contents: LevelContents,
    private readonly census: Census,
  ) {
    this.inherited = new InheritedHolds(census);
    for (const birthplace of contents.birthplaces.values())
      for (const id of birthplace.withTriggers.keys()) this.birthplaces.set(id, birthplace);
  }

  /** Makes the volume that the level has for an entity, if any. */
  add(entity: AnyEntity): void {
    const birthplace = this.birthplaceOf(entity);
    const trigger = birthplace?.withTriggers.get(entity.id)?.trigger;
    if (!birthplace || !trigger) return;
    this.origins.set(entity, birthplace);
    if (this.context.settings.triggerFilter?.(trigger) === false) return;
    const portal = this.contents.builder.portalFor(trigger, birthplace.copy);
    const targets = targetsOf(trigger, birthplace.source.id).map((named) => this.findTarget(named, entity, birthplace));
    const volume = addVolume(entity, trigger, { portal, targets });
    const { enabled, requiredTag, triggeringLayers } = volume;
    this.made.set(entity, { volume, atFirst: { enabled, requiredTag, triggeringLayers } });
  }

  /** With no volume here, what an entity came with goes on with it. */
  packing(entity: AnyEntity, isCheckpoint: boolean): void {
    const [birthplace, made] = [this.origins.get(entity), this.made.get(entity)];
    if (birthplace === undefined) return;
    const { bornIn: _bornIn, holdings: _holdings, ...cameWith } = baggageOf(entity);
    const baggage: Baggage = made ? withChanges(cameWith, made) : cameWith;
    const holdings = isCheckpoint && made?.volume instanceof ReadyMadeVolume && this.inherited.pack(made.volume);
    if (holdings) baggage.holdings = holdings;
    if (birthplace.copy && birthplace.key !== this.contents.birthplaceOf(entity.home)?.key)
      baggage.bornIn = [birthplace.key, birthplace.copy];
    setBaggage(entity, baggage);
  }

  /** Call once entities that were handed over or resumed are all in place, since they may target each other. */
  unpack(entities: readonly AnyEntity[]): void {
    const { world, guard } = this.context;
    // A kind of the game's own may throw, which must not cost the entities their arrival.
    world.scene.mirror(() => {
      for (const entity of entities) guard(() => this.restore(entity));
    });
  }

  private restore(entity: AnyEntity): void {
    const { readyAt, volume: changes, holdings } = baggageOf(entity);
    if (!this.made.has(entity) && changes !== 'destroyed') this.add(entity);
    const volume = this.made.get(entity)?.volume;
    if (volume === undefined) return;
    if (changes === 'destroyed') volume.destroy();
    else Object.assign(volume, changes);
    if (!(volume instanceof ReadyMadeVolume)) return;
    if (readyAt !== undefined) volume[TIMING].readyAt = readyAt;
    if (holdings) this.inherited.takeOver(volume, holdings);
  }

  private birthplaceOf(entity: AnyEntity): Birthplace | undefined {
    const { bornIn } = baggageOf(entity);
    if (bornIn) return this.contents.birthplaceOfCopy(...bornIn);
    return this.birthplaces.get(entity.id) ?? this.contents.birthplaceOf(entity.home);
  }

  /** A name that the level lacks is left for the volume to refuse. */
  private findTarget(target: NamedTarget, owner: AnyEntity, own: Birthplace): FoundTarget | NamedTarget {
    const birthplace = target.scope === own.source.id ? own : this.contents.birthplaces.get(target.scope);
    const id = birthplace?.idOf(target.name);
    if (!birthplace || id === undefined) return target;
    const first = this.context.world.scope<2 | 3>(idIn(own.copy, target.scope));
    // It may have outlived its first scope, and is then sought from the owner's.
    const scope = first && this.contents.birthplaceOf(first)?.key === birthplace.key ? first : owner.home;
    return new FoundTarget(this.census.find(id) ?? (birthplace.landmark(scope, target.name) as AnyEntity));
  }
}
