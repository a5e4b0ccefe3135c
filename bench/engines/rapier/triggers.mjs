import { loadRapier } from './library.mjs';

/** Collision groups: who it is in the high half, and whom it meets in the low half. */
const ZONE_GROUPS = (0b01 << 16) | 0b10;
const VISITOR_GROUPS = (0b10 << 16) | 0b01;

/** `nextPose` moves visitors as kinematic bodies usually are, which raises their events one step late. */
export async function start({ nextPose, ...options }) {
  const { rapier, describe, describePlaced, makeWorld } = await loadRapier(options);
  return (scene, events) => {
    const world = makeWorld([]);
    const { KINEMATIC_FIXED, KINEMATIC_KINEMATIC } = rapier.ActiveCollisionTypes;
    const addZone = (description, body) => {
      const sensor = description.setSensor(true).setCollisionGroups(ZONE_GROUPS);
      sensor.setActiveCollisionTypes(KINEMATIC_FIXED | (body ? KINEMATIC_KINEMATIC : 0));
      world.createCollider(sensor.setActiveEvents(rapier.ActiveEvents.COLLISION_EVENTS), body);
    };
    for (const prop of scene.colliders) world.createCollider(describePlaced(prop).setCollisionGroups(VISITOR_GROUPS));
    for (const zone of scene.zones) addZone(describePlaced(zone));
    const bodies = scene.visitors.map(({ shape, zone, position: { x, y, z } }) => {
      const body = world.createRigidBody(rapier.RigidBodyDesc.kinematicPositionBased().setTranslation(x, y, z));
      world.createCollider(describe(shape).setCollisionGroups(VISITOR_GROUPS), body);
      if (zone) addZone(describe(zone), body);
      return body;
    });

    // Stepping the pipeline itself skips the pass over every body that `world.step` then makes in JavaScript.
    const queue = new rapier.EventQueue(true);
    const parts = [
      ...[world.gravity, world.integrationParameters, world.islands, world.broadPhase, world.narrowPhase],
      ...[world.bodies, world.colliders, ...(world.softBodies ? [world.softBodies] : [])],
      ...[world.impulseJoints, world.multibodyJoints, world.ccdSolver, queue],
    ];
    const count = (_first, _second, began) => (began ? events.entered++ : events.exited++);
    return {
      move: nextPose
        ? (visitor, position) => bodies[visitor].setNextKinematicTranslation(position)
        : (visitor, position) => bodies[visitor].setTranslation(position, false),
      step() {
        world.physicsPipeline.step(...parts);
        queue.drainCollisionEvents(count);
      },
    };
  };
}
