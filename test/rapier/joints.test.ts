import { describe, expect, it } from 'vitest';
import { add, box, doorScene, near, RAPIER, setUp, speedOf, v, WEIGHTLESS, yaw } from './scenes.js';

const { JointData } = RAPIER;
const rod = () => JointData.fixed(v(0, 0, -0.5), yaw(0), v(0, 0, 0.5), yaw(0));

/** Two crates, the second a metre behind the first. */
function joinCrates({ physics, street, throwCrate }, data, position = v(0, 1, -1)) {
  const first = throwCrate(street, position);
  const second = throwCrate(street, v(position.x, position.y, position.z - 1));
  const [one, other] = [first, second].map((crate) => physics.body(crate));
  const joint = physics.worldOf(street).createImpulseJoint(data, one.rigidBody, other.rigidBody, true);
  return { first, second, one, other, joint };
}

describe('a joint', () => {
  it('tows a body through a door, and holds on the other side', () => {
    const scene = doorScene('boxes', WEIGHTLESS);
    const { first, second, one, joint } = joinCrates(scene, rod());
    scene.run(180, () => one.setVelocity(first.scope === scene.street ? v(0, 0, 2) : v(2)));
    expect(second.scope).toBe(scene.hall);
    expect(near(first.position, second.position)).toBeCloseTo(1, 2);
    expect([joint.body1().userData, joint.body2().userData]).toEqual([first, second]);
    expect(scene.physics.worldOf(scene.hall).bodies.len()).toBe(4);
    expect(scene.physics.worldOf(scene.street).bodies.len()).toBe(2);
  });

  it('shares an impulse through the door that it straddles, and comes to rest there', () => {
    const scene = doorScene('boxes');
    const { first, second, one, other } = joinCrates(scene, rod(), v(0, 0.25, -0.3));
    while (first.scope === scene.street) scene.run(1, () => one.setVelocity(v(0, 0, 1)));
    scene.run(300);
    expect(second.scope).toBe(scene.street);
    expect(first.position.x - 100 - second.position.z).toBeCloseTo(1, 1);
    expect(speedOf(one.velocity) + speedOf(other.velocity)).toBeLessThan(0.02);
    const { z } = second.position;
    one.applyImpulse(v(0.5));
    scene.run(10);
    expect(second.position.z - z).toBeGreaterThan(0.15);
  });

  it('is held by an anchor that is locked in place on the other side of a door', () => {
    const scene = doorScene('none', WEIGHTLESS);
    const { first, one, other } = joinCrates(scene, JointData.rope(3, v(), v()));
    other.rigidBody.lockTranslations(true, true);
    one.configure({ mass: 50 });
    scene.run(300, () => one.applyImpulse(first.scope === scene.street ? v(0, 0, 8) : v(8)));
    expect(near(first.position, v(101, 1))).toBeLessThan(0.05);
  });

  it.each([
    ['is in another scope', (crate, { hall }) => crate.teleport(v(), undefined, hall), false],
    ['has since been switched off', (crate) => Object.assign(crate, { active: false }), true],
  ])('is refused a body that %s', (_, change, isKept) => {
    const scene = setUp(WEIGHTLESS);
    const [one, other] = [0, 1].map((x) => scene.physics.body(scene.throwCrate(scene.street, v(x))));
    const kept = other.rigidBody;
    change(other.entity, scene);
    const rapier = scene.physics.worldOf(scene.street);
    expect(() => rapier.createImpulseJoint(rod(), one.rigidBody, isKept ? kept : other.rigidBody, true)).toThrow(
      /^parent2 /,
    );
    scene.run(1);
    expect(rapier.impulseJoints.len()).toBe(0);
  });

  it('does not wrench its bodies when a portal leads within one scope', () => {
    const scene = setUp(WEIGHTLESS);
    const door = scene.world.createPortal({ near: { scope: scene.street }, halfWidth: 2, halfHeight: 2 });
    door.createLink({ far: { scope: scene.street, position: v(50), rotation: yaw(Math.PI / 2) } }).open();
    const { first, second, one, other } = joinCrates(scene, rod());
    for (const body of [one, other]) body.setVelocity(v(0, 0, 2));
    scene.run(120);
    expect(near(first.position, v(53, 1))).toBeLessThan(0.02);
    expect(near(second.position, v(52, 1))).toBeLessThan(0.02);
  });

  it('leashes a body to a character that walks through a door', () => {
    const { physics, street, hall, throwCrate, run } = doorScene('none', WEIGHTLESS);
    const walker = add(street, box(0.1), v(0, 1, -1), { body: 'character' });
    const crate = throwCrate(street, v(0, 1, -2));
    const rapier = physics.worldOf(street);
    const hand = rapier.bodies.getAll().find((body) => body.userData === walker);
    rapier.createImpulseJoint(JointData.rope(1, v(), v()), hand, physics.body(crate).rigidBody, true);
    physics.body(crate).configure({ linearDamping: 5 });
    run(180, () => {
      const { x, z } = walker.position;
      walker.moveTo(walker.scope === street ? v(x, 1, z + 0.03) : v(x + 0.03, 1, z));
    });
    expect(crate.scope).toBe(hall);
    expect(near(walker.position, crate.position)).toBeCloseTo(1, 1);
  });

  const upheavals = {
    'being switched off': (scene, crates) => {
      crates[0].active = false;
      scene.run(2);
      crates[0].active = true;
    },
    'being kinematic': (scene, crates) => {
      scene.physics.body(crates[0]).configure({ kinematic: true });
      scene.run(2);
      scene.physics.body(crates[0]).configure({ kinematic: false });
    },
    'teleports, one after the other, out of a scope that then goes': (scene, crates) => {
      for (const crate of crates) {
        crate.teleport(crate.position, undefined, scene.hall);
        scene.run(2);
      }
      scene.street.destroy();
    },
  };
  it.each(Object.keys(upheavals))('keeps its motor and its handle through %s', (name) => {
    const scene = setUp(WEIGHTLESS);
    const hinge = JointData.revolute(v(0, 0, -0.5), v(0, 0, 0.5), v(0, 0, 1));
    const { first, second, one, other, joint } = joinCrates(scene, hinge);
    const spin = () => other.angularVelocity.z - one.angularVelocity.z;
    joint.configureMotorVelocity(3, 100);
    upheavals[name](scene, [first, second]);
    for (const body of [one, other]) body.setAngularVelocity(v());
    scene.run(30);
    expect(spin()).toBeCloseTo(3, 1);
    joint.configureMotorVelocity(-2, 100);
    scene.run(30);
    expect(spin()).toBeCloseTo(-2, 1);
  });

  it('keeps a body on an anchor that the game made in Rapier', () => {
    const { physics, street, throwCrate, run } = setUp();
    const crate = throwCrate(street, v(0, -1));
    const rapier = physics.worldOf(street);
    const anchor = rapier.createRigidBody(RAPIER.RigidBodyDesc.fixed());
    rapier.createImpulseJoint(JointData.rope(1, v(), v()), anchor, physics.body(crate).rigidBody, true);
    crate.active = false;
    run(1);
    crate.active = true;
    run(60);
    expect(crate.position.y).toBeCloseTo(-1, 1);
    rapier.removeRigidBody(anchor);
    run(60);
    expect(crate.position.y).toBeLessThan(-4);
  });

  it.each(['removed', 'left by a destroyed body'])('is gone for good once %s in a doorway', (how) => {
    const scene = doorScene('none', WEIGHTLESS);
    const { physics, street, hall } = scene;
    const { first, second, one, joint } = joinCrates(scene, rod());
    while (first.scope === street) scene.run(1, () => one.setVelocity(v(0, 0, 1)));
    scene.run(1);
    if (how === 'removed') physics.worldOf(street).removeImpulseJoint(joint, true);
    else second.destroy();
    scene.run(200);
    expect(joint.isValid()).toBe(false);
    for (const rapier of [street, hall].map((scope) => physics.worldOf(scope))) {
      expect(rapier.impulseJoints.len()).toBe(0);
      expect(rapier.bodies.getAll().filter((body) => body.userData === undefined)).toEqual([]);
    }
  });

  it('of the multibody kind, which cannot be made again, is refused', () => {
    const { physics, street, throwCrate } = setUp();
    const rapier = physics.worldOf(street);
    const [one, other] = [0, 1].map(() => rapier.createRigidBody(RAPIER.RigidBodyDesc.dynamic()));
    const { rigidBody } = physics.body(throwCrate(street, v()));
    expect(() => rapier.createMultibodyJoint(rod(), one, rigidBody, true)).toThrow(/createImpulseJoint/);
    expect(rapier.createMultibodyJoint(rod(), one, other, true).isValid()).toBe(true);
  });
});

it('what the game set on a Rapier body and its collider goes through a door with it', () => {
  const { physics, street, hall, throwCrate, run } = doorScene('none');
  const crate = throwCrate(street, v(0, 1, -1), v(0, 0, 5));
  const body = physics.body(crate);
  body.rigidBody.setEnabledTranslations(true, false, true, true);
  body.rigidBody.setDominanceGroup(4);
  body.rigidBody.setAdditionalMass(10, true);
  body.rigidBody.collider(0).setRestitution(0.75);
  run(60);
  expect(crate.scope).toBe(hall);
  expect(crate.position.y).toBeCloseTo(1, 3);
  expect(body.rigidBody.dominanceGroup()).toBe(4);
  expect(body.rigidBody.mass()).toBeCloseTo(10.125, 3);
  expect(body.rigidBody.collider(0).restitution()).toBe(0.75);
});
