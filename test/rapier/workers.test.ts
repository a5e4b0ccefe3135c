import { memoryBus, startWorker } from 'portalcast/cluster';
import { loadLevel } from 'portalcast/level';
import { RapierPhysics } from 'portalcast/rapier';
import { expect, it, onTestFinished, vi } from 'vitest';
import { add, box, near, RAPIER, v, WEIGHTLESS, yaw } from './scenes.js';

const PATIENT = { timeout: 30_000, interval: 10 };

const file = {
  version: 1,
  scopes: [
    { id: 'street', entities: [{ position: v(0, 0, 0.5), colliders: [{ shape: box(5, 5, 0.5) }] }] },
    { id: 'hall', entities: [{ position: v(-0.5), colliders: [{ shape: box(0.5, 5, 5) }] }] },
  ],
  portals: [
    {
      id: 'door',
      near: { scope: 'street' },
      halfWidth: 1,
      halfHeight: 1,
      links: [{ far: { scope: 'hall', rotation: yaw(Math.PI / 2) }, open: true }],
    },
  ],
};
const level = await loadLevel(Buffer.from(JSON.stringify(file)));

async function start(id, scopes, bus) {
  let physics = null;
  const errors = [];
  const game = (worker) => {
    physics = new RapierPhysics(worker.world, RAPIER, WEIGHTLESS);
    worker.on('tick', () => physics.step());
  };
  const worker = await startWorker({ id, level, scopes, bus, game, leaseMs: 30_000, onError: (e) => errors.push(e) });
  onTestFinished(async () => {
    await worker.stop();
    expect(errors).toEqual([]);
  });
  const bodyOf = (entityId) =>
    vi.waitUntil(() => worker.entity(entityId) && physics.body(worker.entity(entityId)), PATIENT);
  return { worker, physics, bodyOf };
}

function throwCrate({ worker, physics }, velocity) {
  const crate = add(worker.world.scope('street'), box(0.25), v(0, 0, -1), { body: 'rigid' });
  physics.body(crate).configure({ mass: 7 }).setVelocity(velocity);
  physics.body(crate).setAngularVelocity(v(0, 0, 2));
  return crate.id;
}

it('a crate flies on to another worker and back, with its settings and turned velocities', async () => {
  const bus = memoryBus();
  const [a, b] = [await start('a', ['street'], bus), await start('b', ['hall'], bus)];
  const id = throwCrate(a, v(0, 0, 5));

  const away = await b.bodyOf(id);
  expect(near(away.velocity, v(5))).toBeLessThan(1e-3);
  expect(near(away.angularVelocity, v(2))).toBeLessThan(1e-3);
  expect(away.rigidBody.mass()).toBeCloseTo(7, 3);
  expect(() => a.physics.worldOf(a.worker.world.scope('hall'))).toThrow(/no Rapier world/);
  expect(a.physics.worldOf(a.worker.world.scope('street')).bodies.len()).toBe(1);

  await vi.waitUntil(() => away.entity.position.x > 1, PATIENT);
  away.setVelocity(v(-6));
  expect(near((await a.bodyOf(id)).velocity, v(0, 0, -6))).toBeLessThan(1e-3);
});

it('a standby resumes a crate in flight', async () => {
  const bus = memoryBus();
  const [owner, standby] = [await start('a', ['street'], bus), await start('b', ['street'], bus)];
  const id = throwCrate(owner, v(0, 0, -3));
  await vi.waitUntil(() => owner.worker.entity(id).position.z < -1.1, PATIENT);
  await owner.worker.stop();

  const body = await standby.bodyOf(id);
  const { z } = body.entity.position;
  expect(near(body.velocity, v(0, 0, -3))).toBeLessThan(1e-3);
  expect(body.rigidBody.mass()).toBeCloseTo(7, 3);
  await vi.waitUntil(() => body.entity.position.z < z - 0.1, PATIENT);
});

it.each([
  ['a handover', 'hall', 5],
  ['a checkpoint', 'street', -1],
])('a joint, its limits and what was set on its bodies outlast %s', async (_, scope, speed) => {
  const bus = memoryBus();
  const [a, b] = [await start('a', ['street'], bus), await start('b', [scope], bus)];
  const ids = [throwCrate(a, v(0, 0, speed)), throwCrate(a, v(0, 0, speed))];
  a.worker.entity(ids[1]).teleport(v(0, 0, -2));
  const [one, other] = ids.map((id) => a.physics.body(a.worker.entity(id)).rigidBody);
  const slider = RAPIER.JointData.prismatic(v(), v(), v(0, 0, 1));
  a.physics.worldOf(a.worker.world.scope('street')).createImpulseJoint(slider, one, other, true).setLimits(-4, 8);
  one.setDominanceGroup(4);
  one.collider(0).setRestitution(0.75);
  if (scope === 'street') await a.worker.stop();

  const [body] = [await b.bodyOf(ids[0]), await b.bodyOf(ids[1])];
  const joints = () => b.physics.worldOf(b.worker.world.scope(scope)).impulseJoints.getAll();
  await vi.waitUntil(() => joints().length > 0, { ...PATIENT, timeout: 4000 });
  expect(joints().map((joint) => [joint.body1().userData.id, joint.limitsMax()])).toEqual([[ids[0], 8]]);
  expect([body.rigidBody.dominanceGroup(), body.rigidBody.collider(0).restitution()]).toEqual([4, 0.75]);
});

it('a joint keeps what was set on it while its bodies were on two workers', async () => {
  const bus = memoryBus();
  const [a, b] = [await start('a', ['street'], bus), await start('b', ['hall'], bus)];
  const crates = [throwCrate(a, v()), throwCrate(a, v())].map((id) => a.worker.entity(id));
  const [one, other] = crates.map((crate) => a.physics.body(crate).rigidBody);
  const slider = RAPIER.JointData.prismatic(v(), v(), v(0, 0, 1));
  const joint = a.physics.worldOf(a.worker.world.scope('street')).createImpulseJoint(slider, one, other, true);
  for (const [i, crate] of crates.entries()) {
    joint.setLimits(-4, 8 + i);
    crate.teleport(v(0, 0, 20 + 3 * i), undefined, a.worker.world.scope('hall'));
    await b.bodyOf(crate.id);
  }
  const joints = () => b.physics.worldOf(b.worker.world.scope('hall')).impulseJoints.getAll();
  await vi.waitUntil(() => joints().length > 0, PATIENT);
  expect(joints().map((each) => each.limitsMax())).toEqual([9]);
});
