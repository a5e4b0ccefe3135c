// Prints the heap bytes that a frame of ten animated hitboxes allocates.
import { World } from 'portalcast';
import { BoneHitboxes } from 'portalcast/three';
import { Bone } from 'three';

const FRAMES = 4096;

function bytesPerFrame(frame) {
  let bytes = Infinity;
  for (let attempt = 0; attempt < 15 && bytes >= 1; attempt++) {
    globalThis.gc({ type: 'minor' });
    const before = process.memoryUsage().heapUsed;
    for (let i = 0; i < FRAMES; i++) frame(i);
    bytes = Math.abs(process.memoryUsage().heapUsed - before) / FRAMES;
  }
  return bytes;
}

const world = new World();
const bones = Array.from({ length: 11 }, () => new Bone().translateY(0.2).rotateZ(0.1));
for (let i = 1; i < bones.length; i++) bones[i - 1].add(bones[i]);
const guard = world.createScope('main').createEntity({ body: 'character' });
const options = bones.slice(1).map((bone) => ({ bone, shape: { type: 'sphere', radius: 0.1 } }));
const followers = new BoneHitboxes(guard, bones[0], options);

const hitboxes = bytesPerFrame((frame) => {
  bones[1].position.x = (frame % 64) / 100;
  followers.update();
  world.step();
});
const control = bytesPerFrame(() => (globalThis.kept = bones[0].position.clone()));
console.log(JSON.stringify({ hitboxes, control }));
