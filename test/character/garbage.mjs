// Prints the heap bytes that a warm move allocates, on a lap that has a bit of everything in it.
import { bytesPerCall } from '../support/heap.mjs';
import { pose, turn, vec, X } from '../support/math.ts';
import { box, boxMesh, capsule, cylinder } from '../support/shapes.ts';

const { CharacterMover, World } = await import(process.argv[2]);

const MOVES = 40_000;

const world = new World();
const scope = world.createScope('lap');
const scenery = scope.createEntity();
for (const [shape, position, rotation] of [
  [boxMesh(9, 0.5, 12), vec(0, -0.5, 0)],
  [box(0.5, 9, 12), vec(2.5, 0, 0)],
  [boxMesh(0.5, 9, 12), vec(-2.5, 0, 0)],
  [box(9, 9, 0.5), vec(0, 0, 10.5)],
  [boxMesh(9, 9, 0.5), vec(0, 0, -10.5)],
  [boxMesh(3, 0.25, 1), vec(0, 0, -6)],
  [box(3, 1, 0.2), vec(0, 3.07, -6.8)],
  [box(3, 0.5, 2), vec(0, -0.3, 0), turn(X, -0.3)],
  [boxMesh(0.5, 1, 1), vec(-1.5, 0, 5), turn(X, 0.5)],
  [cylinder(0.3, 3), vec(0.5, 0, 7)],
]) {
  scenery.addCollider({ shape, ...pose(position, rotation) });
}
const faceAt = (z) => ({ scope, position: vec(0, 1.5, z) });
const door = world.createPortal({ near: faceAt(10), halfWidth: 1.5, halfHeight: 1.5 });
const link = door.createLink({ far: faceAt(-10) });

const entity = scope.createEntity({ body: 'character', position: vec(0.1, 1.5, -8.5) });
entity.addCollider({ shape: capsule(0.4, 0.5) });
const mover = new CharacterMover(entity, { filter: (collider) => collider.layer === 0 });
const strides = Array.from({ length: 512 }, (_, i) => vec(0.1 * Math.sin(i / 13.6), i % 128 < 5 ? 0.12 : -0.08, 0.11));
const sunk = vec(0.1, 0.7, -8.5);
const counts = { crossings: 0, grounded: 0, airborne: 0, closed: 0 };
let kept = null;

function runLaps() {
  for (let move = 0; move < MOVES; move++) {
    if (move % 500 === 0) entity.teleport(sunk);
    if (move === 0) link.close();
    if (move === 2000) link.open();
    if (mover.move(strides[move % strides.length])) counts.crossings++;
    if (mover.grounded) counts.grounded++;
    else counts.airborne++;
    if (!link.isOpen && entity.position.z > 9.5) counts.closed++;
    kept = mover.groundNormal && mover.turn;
    world.step();
  }
}

console.log(JSON.stringify({ bytes: bytesPerCall(runLaps, MOVES), counts, kept }));
