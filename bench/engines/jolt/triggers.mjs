import { addBodies, jolt, makeWorld, place } from './library.mjs';

export const start = () => (scene, events) => {
  const world = makeWorld(scene.zones.length + scene.visitors.length);
  const { runtime, system, bodies } = world;
  addBodies(world, scene.zones, { sensor: true });
  const ids = addBodies(world, scene.visitors, { moving: true, awake: true });
  system.OptimizeBroadPhase();

  const accepted = jolt.ValidateResult_AcceptAllContactsForThisBodyPair;
  const listener = new jolt.ContactListenerJS();
  listener.OnContactValidate = () => accepted;
  listener.OnContactAdded = () => events.entered++;
  listener.OnContactPersisted = () => {};
  listener.OnContactRemoved = () => events.exited++;
  system.SetContactListener(listener);

  // The visitors never sleep, so there is no need to wake them.
  const activation = jolt.EActivation_DontActivate;
  return {
    move(visitor, { x, y, z }) {
      place.Set(x, y, z);
      bodies.SetPosition(ids[visitor], place, activation);
    },
    step: () => runtime.Step(1 / 60, 1),
  };
};
