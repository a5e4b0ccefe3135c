// Steady motion is what the trees forecast and skip work for, which random jumps never exercise.
import { createHits } from 'portalcast';
import { expect, it } from 'vitest';
import { lerp, pose, poseToOuter, range, slerp, toOuter, vec } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { emptyScene, place } from '../support/scenes.js';
import { box } from '../support/shapes.js';
import { Stroller } from '../support/strollers.js';

const HALF = vec(0.1, 0.6, 0.2);

it.each(seeds(3))('every corner of strolling, swinging bodies is found at any kept time, seed %i', (seed) => {
  const random = new Random('steady', seed);
  const { world, scope } = emptyScene({ historyTicks: 20 });
  const hits = createHits(64);
  const parts = [];
  // It carries too many to move with them as one, and mostly rests.
  const deckStroller = new Stroller(random, 5);
  const deck = { entity: scope.createEntity(deckStroller.pose), parent: null, poses: [deckStroller.pose] };
  for (const _ of range(40)) place(scope, box(0.01), vec(0, -99), { parent: deck.entity });
  for (const _ of range(12)) {
    // A root, then a limb on it and a hand on the limb, of which some are left out.
    for (let depth = 0, parent = random.chance(0.5) ? deck : null, limbs = random.below(3); depth <= limbs; depth++) {
      const stroller = new Stroller(random, depth === 0 ? 10 : 0.5);
      const { position, rotation } = stroller.pose;
      const collider = place(scope, box(HALF.x, HALF.y, HALF.z), position, {
        rotation,
        parent: parent?.entity,
      });
      parent = { collider, entity: collider.entity, parent, stroller, poses: [stroller.pose] };
      parts.push(parent);
    }
  }
  const poseAt = ({ poses, parent }, time) => {
    const [from, to, fraction] = [poses[Math.floor(time)], poses[Math.ceil(time)], time % 1];
    const local = pose(lerp(from.position, to.position, fraction), slerp(from.rotation, to.rotation, fraction));
    return parent === null ? local : poseToOuter(poseAt(parent, time), local);
  };
  const isFound = (part, time, options) => {
    const corner = vec(...[HALF.x, HALF.y, HALF.z].map((half) => half * random.pick([-0.9999, 0.9999])));
    const count = world.queries.overlapSphere(null, scope, toOuter(poseAt(part, time), corner), 0, hits, options);
    return hits.slice(0, count).some((hit) => hit.collider === part.collider);
  };

  for (const _ of range(400)) {
    if (random.chance(0.1)) {
      const { position, rotation } = deckStroller.next();
      deck.entity.moveTo(position, rotation);
      isFound(parts[0], world.tick);
    }
    deck.poses.push(deckStroller.pose);
    for (const { collider, stroller, poses } of parts) {
      const { position, rotation } = stroller.next();
      collider.entity.moveTo(position, rotation);
      poses.push(stroller.pose);
    }
    if (random.chance(0.5)) expect(parts.filter((part) => !isFound(part, world.tick + 1)).length).toBe(0);
    world.step();
    for (const tick of range(4).map(() => random.between(world.oldestTick, world.tick))) {
      expect(parts.filter((part) => !isFound(part, tick, { tick })).length, `at ${tick}`).toBe(0);
    }
  }
});
