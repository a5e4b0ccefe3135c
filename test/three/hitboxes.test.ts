import { execFileSync } from 'node:child_process';
import { createHit, World } from 'portalcast';
import { BoneHitboxes } from 'portalcast/three';
import * as THREE from 'three';
import { describe, expect, it } from 'vitest';
import { bundle } from '../support/browser.js';
import { vec } from '../support/math.js';

const ball = { type: 'sphere', radius: 0.1 };

/** An arm in centimetres, drawn somewhere else than its entity stands. */
function rig() {
  const world = new World();
  const guard = world.createScope('main').createEntity({ position: vec(10, 0, 0), body: 'character', layer: 2 });
  const [shoulder, hand] = ['shoulder', 'hand'].map((name) => Object.assign(new THREE.Bone(), { name }));
  shoulder.position.y = 150;
  hand.position.x = 100;
  const model = new THREE.Group().add(shoulder.add(hand));
  model.scale.setScalar(0.01);
  model.position.set(-7, 3, 2);
  model.rotation.y = 1;
  return { world, guard, model, shoulder };
}

describe('BoneHitboxes', () => {
  it("follow their bones in the entity's space, and are rewound", () => {
    const { world, guard, model, shoulder } = rig();
    const hitboxes = new BoneHitboxes(guard, model, [{ bone: 'hand', shape: ball, position: vec(0.2, 0, 0) }]);
    world.step();
    shoulder.rotation.z = Math.PI / 2;
    hitboxes.update();
    world.step();
    const hit = createHit();
    const shoot = (x, y, tick) =>
      world.queries.raycast(null, guard.scope, vec(x, y, -5), vec(0, 0, 1), 9, hit, { tick, layers: 1 << 2 }) && [
        hit.entity.name,
        hit.distance,
      ];
    const inHand = ['hand', expect.closeTo(4.9, 6)];
    expect([shoot(10, 2.7), shoot(11.2, 1.5), shoot(11.2, 1.5, 1)]).toEqual([inHand, false, inHand]);
    hitboxes.destroy();
    hitboxes.update();
    expect(guard.children).toEqual([]);
  });

  it('bear a bone that is scaled to nothing', () => {
    const { guard, model, shoulder } = rig();
    const hitboxes = new BoneHitboxes(guard, model, [{ bone: 'hand', shape: ball }]);
    shoulder.scale.setScalar(0);
    hitboxes.update();
    expect(hitboxes.entities[0].position.y).toBeCloseTo(1.5);
  });

  it('name a missing bone or a bad shape, and leave nothing behind', () => {
    const { guard, model } = rig();
    const make = (second) => () => new BoneHitboxes(guard, model, [{ bone: 'hand', shape: ball }, second]);
    expect(make({ bone: 'tail', shape: ball })).toThrow(/hitboxes\[1\].bone.*"tail"/);
    expect(make({ bone: 'hand', shape: { ...ball, radius: -1 } })).toThrow(/radius/);
    expect(guard.children).toEqual([]);
  });

  it('leave no garbage', async () => {
    const flags = ['--expose-gc', '--min-semi-space-size=64', '--no-concurrent-recompilation', '--input-type=module'];
    const input = await bundle('test/three/garbage.ts');
    const { hitboxes, control } = JSON.parse(execFileSync(process.execPath, flags, { input }));
    expect(control, 'bytes of a loop that does allocate').toBeGreaterThan(10);
    expect(hitboxes, 'bytes per frame').toBeLessThan(1);
  });
});
