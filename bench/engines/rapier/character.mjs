// The characters do not meet each other, so Rapier is never stepped: they stay out of its tree and need no filter.
import { PLAYER } from '../../scenes/probes.mjs';
import { vector } from '../../scenes/random.mjs';
import { MOVER_SETTINGS } from '../../scenes/walk.mjs';
import { loadRapier } from './library.mjs';

/** The gap that Rapier's guide suggests keeping around a character. */
const SKIN = 0.01;
const NARROWEST_STEP = 0.05;

export async function start(options) {
  const { describe, makeWorld } = await loadRapier(options);
  return (level, starts) => {
    const world = makeWorld(level.colliders);
    const controller = world.createCharacterController(SKIN);
    controller.enableAutostep(MOVER_SETTINGS.stepHeight, NARROWEST_STEP, false);
    controller.enableSnapToGround(MOVER_SETTINGS.snapDistance);
    controller.setMaxSlopeClimbAngle(MOVER_SETTINGS.slopeLimit);
    controller.setMinSlopeSlideAngle(MOVER_SETTINGS.slopeLimit);

    const capsules = starts.map(() => world.createCollider(describe(PLAYER)));
    const positions = starts.map(({ x, y, z }) => vector(x, y, z));
    const moved = vector(0.5, 0.5, 0.5);
    return {
      place: (index, position) => capsules[index].setTranslation(Object.assign(positions[index], position)),
      move(index, displacement) {
        const position = positions[index];
        controller.computeColliderMovement(capsules[index], displacement);
        controller.computedMovement(moved);
        position.x += moved.x;
        position.y += moved.y;
        position.z += moved.z;
        capsules[index].setTranslation(position);
        return controller.computedGrounded();
      },
      positionOf: (index) => positions[index],
      endTick() {},
    };
  };
}
