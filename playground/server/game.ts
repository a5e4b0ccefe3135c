// The game as each worker runs it, for the scopes that it owns.
import RAPIER from '@dimforge/rapier3d-compat';
import type { Entity } from 'portalcast';
import type { Worker } from 'portalcast/cluster';
import { RapierPhysics } from 'portalcast/rapier';
import type { Server } from 'portalcast/server';
import type { Look } from '../common/messages.js';
import { Layer } from '../common/rules.js';
import { dropCrate, recoverCrate } from './crates.js';
import { hurt, Players } from './players.js';
import type { Blow } from './shots.js';
import { moveTarget } from './targets.js';

const SHOT_DAMAGE = 25;
const LAVA_DAMAGE = 15;

export function runGame(worker: Worker, server: Server): void {
  const { world } = worker;
  const physics = new RapierPhysics(world, RAPIER, {
    layers: ~(1 << Layer.hitboxes),
    bodySettings: () => ({ mass: 10, friction: 0.8, ccd: true }),
  });
  const players = new Players(worker, physics);
  const props = new Set<Entity>();
  const adopt = (entity: Entity) => ['Target', 'Crate'].includes(entity.tag) && props.add(entity);

  worker.on('acquired', ({ scope }) => {
    for (const entity of scope.entities) {
      // Clients never see `data`, so the level's looks are published here.
      entity.replicated ??= (entity.data as { look?: Look } | undefined)?.look;
      adopt(entity);
    }
  });
  worker.on('arrived', ({ entity }) => [entity, ...entity.children].forEach(adopt));

  worker.on('tick', ({ tick }) => {
    players.play(tick);
    for (const prop of props) {
      if (prop.destroyed) props.delete(prop);
      else if (prop.tag === 'Target') moveTarget(prop, tick);
      else recoverCrate(prop, physics);
    }
    physics.step();
  });

  worker.on('message', ({ entity, message }) => {
    const look = entity.replicated as Look;
    look.hits = (look.hits ?? 0) + 1;
    if (entity.tag === 'Player') hurt(entity, SHOT_DAMAGE);
    if (entity.tag === 'Crate') physics.body(entity).applyImpulse((message as Blow).impulse, (message as Blow).point);
  });

  world.on('trigger', ({ name, volume: { entity }, visitor }) => {
    const report = { kind: 'trigger', volume: entity.name, event: name, visitor: visitor?.name ?? '' } as const;
    players.tell(report, (player) => player === visitor || player.scope === entity.scope);
    if (name === 'burned' && visitor) hurt(visitor, LAVA_DAMAGE);
  });

  server.on('join', ({ party }) => {
    // The vault is a template: a team's copy is made the first time that the door opens for it.
    world.portal('vault door')?.open(party);
  });
  server.on('message', (client, message) => players.hear(client, message));
  server.on('leave', ({ entity }) => {
    if (!entity || entity.destroyed) return;
    dropCrate(entity);
    entity.destroy();
  });
}
