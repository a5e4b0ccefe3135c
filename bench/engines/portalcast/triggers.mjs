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

  const { world, scope } = makeWorld(scene);
  for (const zone of scene.zones) new CountingVolume(addEntity(scope, zone, { isTrigger: true }));
  for (const position of scene.faces) world.createPortal({ near: { scope, position }, halfWidth: 1, halfHeight: 1 });
  const visitors = scene.visitors.map((visitor) => {
    const entity = addEntity(scope, visitor, { body: 'character' });
    for (const shape of scene.limbs) scope.createEntity({ parent: entity }).addCollider({ shape });
    if (visitor.zone) new CountingVolume(entity.addCollider({ shape: visitor.zone, isTrigger: true }).entity);
    return entity;
  });
  return { move: (visitor, position) => visitors[visitor].moveTo(position), step: () => world.step() };
};
