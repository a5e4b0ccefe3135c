import { importPublic, makeWorld } from '../engines/portalcast/library.mjs';
import { loadRapier } from '../engines/rapier/library.mjs';
import { effort } from '../harness/effort.mjs';
import { cost, spell } from '../harness/rows.mjs';
import { timeSteady } from '../harness/timing.mjs';
import { list, Random } from '../scenes/random.mjs';

const BODIES = effort(1000, 64);
const TICKS = effort(20, 2);
const CRATE = { type: 'box', halfExtents: { x: 0.25, y: 0.25, z: 0.25 } };
const FLOOR = { type: 'box', halfExtents: { x: 200, y: 0.5, z: 200 } };

export const summary =
  `A tick of ${spell(BODIES)} moving crates: the adapter's step and the world's, against the step of a bare Rapier ` +
  'world (SIMD) with the same crates. "Mirroring" is what the tick costs beyond the time inside Rapier\'s pipeline.';

export function plan() {
  return ['flying', 'sliding'].flatMap((motion) => {
    const row = { scene: { motion }, baseline: { label: 'a bare step', task: 'bare' } };
    return [
      cost({ ...row, name: `${motion}: whole tick`, task: 'whole', goal: 1.25 }),
      cost({ ...row, name: `${motion}: mirroring`, task: 'mirroring', goal: 0.25 }),
    ];
  });
}

/** Crates that spin and drift along x without meeting, in the air or on a floor without friction. */
function makeCrates(motion) {
  const random = new Random('crates');
  const side = Math.ceil(Math.sqrt(BODIES));
  return list(BODIES, (i) => ({
    position: { x: 3 * (i % side), y: motion === 'flying' ? 5 : 0.75, z: 3 * Math.floor(i / side) },
    velocity: { x: 0.2, y: 0, z: 0 },
    spin: { x: 0, y: random.between(1, 2), z: 0 },
  }));
}

export async function prepare(_, { motion }) {
  const { rapier, describe } = await loadRapier({ module: '@dimforge/rapier3d-simd-compat' });
  const { RapierPhysics } = await importPublic('portalcast/rapier');
  const gravity = { x: 0, y: motion === 'flying' ? 0 : -9.81, z: 0 };
  const crates = makeCrates(motion);
  const time = (tick) => {
    // WebAssembly takes longer to warm up than the harness allows.
    list(effort(600, 0), tick);
    return timeSteady(() => list(TICKS, tick), TICKS);
  };

  function makeTick() {
    const { world, scope } = makeWorld({ colliders: [{ shape: FLOOR }] });
    // With a face in the scope, every body has to look out for it.
    world.createPortal({ near: { scope, position: { x: 0, y: 1, z: -3 } }, halfWidth: 1, halfHeight: 1 });
    const physics = new RapierPhysics(world, rapier, { gravity, describeCollider: (made) => made.setFriction(0) });
    for (const { position, velocity, spin } of crates) {
      const crate = scope.createEntity({ position, body: 'rigid' });
      crate.addCollider({ shape: CRATE });
      physics.body(crate).setVelocity(velocity);
      physics.body(crate).setAngularVelocity(spin);
    }
    const tick = () => {
      physics.step();
      world.step();
    };
    return { tick, pipeline: physics.worldOf(scope).physicsPipeline };
  }

  return {
    bare() {
      const world = new rapier.World(gravity);
      world.createCollider(describe(FLOOR).setFriction(0));
      for (const { position: p, velocity: v, spin } of crates) {
        const body = rapier.RigidBodyDesc.dynamic().setTranslation(p.x, p.y, p.z).setLinvel(v.x, v.y, v.z);
        world.createCollider(describe(CRATE).setFriction(0), world.createRigidBody(body.setAngvel(spin)));
      }
      return time(() => world.step());
    },
    whole: () => time(makeTick().tick),
    mirroring() {
      const { tick, pipeline } = makeTick();
      const step = pipeline.step.bind(pipeline);
      let inside = 0;
      pipeline.step = (...parts) => {
        const start = performance.now();
        step(...parts);
        inside += performance.now() - start;
      };
      const times = list(effort(1000, 2), () => {
        const start = performance.now();
        inside = 0;
        tick();
        return (performance.now() - start - inside) * 1e6;
      });
      // The first half warms the code up.
      const warm = times.slice(times.length / 2).sort((a, b) => a - b);
      return { value: warm[warm.length >> 1] };
    },
  };
}
