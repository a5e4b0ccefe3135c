import { invalid, requireBoolean, requireMask, requireObject, requireString } from '../math/checks.js';
import type { Dimensions } from '../math/input.js';
import { Entity, requireEntity } from '../scene/entity.js';
import { noteActor } from '../scene/hierarchy.js';
import { ANNOUNCE, ZONE } from './hidden.js';
import { sensingOf } from './sensing.js';
import { Zone } from './zone.js';

/** Whom a volume admits, and how it wakes. */
export interface VolumeOptions {
  /** A bit mask over the visitors' layers. Default: all. */
  readonly triggeringLayers?: number;
  /** The tag that a visitor must have. Default `''`, which accepts any. */
  readonly requiredTag?: string;
  /** Whether, when it is switched on again, those already inside enter at the next step. Default `false`. */
  readonly rescanOnEnable?: boolean;
}

/**
 * The union of the trigger colliders on an entity. Each visitor gets one enter and one exit, whatever happens to it.
 * @example
 * class Lamp extends TriggerVolume {
 *   protected onAdmittedObjectEntered(visitor: Entity) { console.log(visitor.name, 'came in'); }
 * }
 * new Lamp(entity, { requiredTag: 'Player' });
 */
export abstract class TriggerVolume<D extends Dimensions = 3> {
  /** The entity whose trigger colliders it is made of. */
  readonly entity: Entity<D>;
  /** @internal */
  readonly [ZONE]: Zone;

  constructor(entity: Entity<D>, options: VolumeOptions = {}) {
    if (!(entity instanceof Entity)) throw invalid('entity', 'an Entity', entity);
    entity.requireChangeable();
    const { triggeringLayers = -1, requiredTag = '', rescanOnEnable = false } = requireObject(options, 'options');
    this.entity = entity;
    this[ZONE] = new Zone(this, entity, requireBoolean(rescanOnEnable, 'rescanOnEnable'));
    this.triggeringLayers = triggeringLayers;
    this.requiredTag = requiredTag;
    entity.zones = entity.zones.concat(this[ZONE]);
    noteActor(entity);
    sensingOf(entity).refresh(this[ZONE]);
  }

  /** How many visitors have had their enter and not yet their exit. */
  get visitorCount(): number {
    return this[ZONE].visitors.length;
  }

  /** Those visitors, in no set order. The array never changes, so a loop over it may destroy them. */
  get visitors(): readonly Entity<D>[] {
    return this[ZONE].listVisitors() as readonly Entity<D>[];
  }

  /** A bit mask over the visitors' layers. It is checked when a visitor enters. */
  get triggeringLayers(): number {
    return this[ZONE].layers;
  }

  set triggeringLayers(layers: number) {
    requireMask(layers, 'triggeringLayers');
    this[ZONE].layers = layers;
  }

  /** The tag that a visitor must have when it enters. Empty accepts any. */
  get requiredTag(): string {
    return this[ZONE].tag;
  }

  set requiredTag(tag: string) {
    this[ZONE].tag = requireString(tag, 'requiredTag');
  }

  /** Set to `false` to forget its visitors, with no exits, and ignore everyone. */
  get enabled(): boolean {
    return this[ZONE].enabled;
  }

  set enabled(enabled: boolean) {
    if (this.destroyed) throw new RangeError(`volume of entity ${this.entity.label} has been destroyed`);
    this.entity.scene.requireWritable();
    this[ZONE].enabled = requireBoolean(enabled, 'enabled');
    sensingOf(this.entity).refresh(this[ZONE]);
    this.entity.scene.finishChange();
  }

  /** Whether it or its entity has been destroyed. */
  get destroyed(): boolean {
    return this[ZONE].removed || this.entity.destroyed;
  }

  /** Whether a visitor's own layer and tag would let it in. Override it to add conditions; it must change nothing. */
  admits(candidate: Entity<D>): boolean {
    const { layers, tag } = this[ZONE];
    requireEntity(candidate, this.entity.scene, 'candidate');
    return ((layers >> candidate.layer) & 1) === 1 && (tag === '' || candidate.tag === tag);
  }

  /** Switches it off for good. Its entity and colliders stay. A second call does nothing. */
  destroy(): void {
    if (this.destroyed) return;
    const { entity, [ZONE]: zone } = this;
    entity.scene.requireWritable();
    zone.removed = true;
    entity.zones = entity.zones.filter((other) => other !== zone);
    sensingOf(entity).refresh(zone);
    entity.scene.finishChange();
  }

  /** Called once when a visitor's first collider comes in. One that went right through may be destroyed by now. */
  protected abstract onAdmittedObjectEntered(visitor: Entity<D>): void;

  /** Called once when its last collider leaves, is switched off or is destroyed. */
  protected onAdmittedObjectExited(_visitor: Entity<D>): void {}

  /** Called once when the volume or its entity is switched off or destroyed. Its visitors get no exits. */
  protected onVolumeDeactivated(): void {}

  /** @internal With no visitor, it announces the deactivation. */
  [ANNOUNCE](visitor: Entity<D> | null, entered: boolean): void {
    if (visitor === null) this.onVolumeDeactivated();
    else if (entered) this.onAdmittedObjectEntered(visitor);
    else this.onAdmittedObjectExited(visitor);
  }
}
