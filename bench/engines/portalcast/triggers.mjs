import { addEntity, makeWorld, portalcast } from './library.mjs';

export const start = () => (scene, events) => {
  class CountingVolume extends portalcast.TriggerVolume {
    onAdmittedObjectEntered() {
      events.entered++;
    }

    onAdmittedObjectExited() {
      events.exited++;
    }
  }

  const { world, scope } = makeWorld({ dimensions: scene.dimensions });
  for (const zone of scene.zones) new CountingVolume(addEntity(scope, zone, { isTrigger: true }));
  const visitors = scene.visitors.map((visitor) => addEntity(scope, visitor, { body: 'character' }));
  return { move: (visitor, position) => visitors[visitor].moveTo(position), step: () => world.step() };
};
