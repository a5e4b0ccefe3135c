import type { Entity } from 'portalcast';
import type { Client } from 'portalcast/client';
import { copyPose } from 'portalcast/three';
import type { Group, Material, Scene } from 'three';
import type { PlayerLook } from '../../common/messages.js';
import type { Effects } from './effects.js';
import { createModel, discard } from './models.js';

interface Shown {
  model: Group;
  /** The counts in its look when it was last drawn. */
  hits: number;
  shots: number;
  /** 1 as it is hit, and then less. */
  jolt: number;
}

/** Keeps a model for each replica that has a look, in the scene of its scope. */
export class Replicas {
  private readonly shown = new Map<Entity, Shown>();

  constructor(
    private readonly client: Client,
    private readonly sceneOf: (id: string) => Scene,
    private readonly effects: Effects,
    paints: Record<string, Material>,
  ) {
    const adopt = (entity: Entity) => {
      if (!entity.replicated || this.shown.has(entity)) return;
      const { hits = 0, shots = 0 } = entity.replicated as Partial<PlayerLook>;
      this.shown.set(entity, { model: createModel(entity, paints), hits, shots, jolt: 0 });
    };
    client.on('added', adopt);
    client.on('changed', adopt);
    client.on('removed', (entity) => {
      const shown = this.shown.get(entity);
      if (shown) discard(shown.model);
      this.shown.delete(entity);
    });
  }

  update(seconds: number): void {
    for (const [entity, shown] of this.shown) {
      const { model } = shown;
      const { hits = 0, shots = 0, pitch = 0, carrying = false } = entity.replicated as Partial<PlayerLook>;
      const scene = this.sceneOf(entity.scope.id);
      if (model.parent !== scene) scene.add(model);
      model.visible = entity.active && entity !== this.client.entity;
      if (shots > shown.shots && model.visible) this.effects.showShot(entity, pitch, entity);
      shown.jolt = hits > shown.hits && entity.tag !== 'Crate' ? 1 : shown.jolt * Math.exp(-7 * seconds);
      shown.hits = hits;
      shown.shots = shots;
      copyPose(entity, model).scale.setScalar(1 + shown.jolt * (entity.tag === 'Target' ? 0.7 : 0.15));
      const carried = entity.tag === 'Player' && model.getObjectByName('carried');
      if (carried) carried.visible = carrying;
    }
  }
}
