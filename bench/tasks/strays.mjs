// A long walk, watched by three-mesh-bvh rather than by the engine that moves the characters.
import { Box3, DoubleSide, Ray, Vector3 } from 'three';
import { capsuleTest } from '../engines/three-mesh-bvh/library.mjs';
import { PLAYER } from '../scenes/probes.mjs';
import { Walk } from '../scenes/walk.mjs';

const ALLOWED_DEPTH = 0.005;
/** Passing through a surface is looked for on every tick. Depth costs more to measure, so it is sampled. */
const TICKS_PER_DEPTH_CHECK = 10;

/** Counts the characters that ever sink into a surface or cross one. Those that fall off an open edge start again. */
export function countStrays(crowd, starts, tree, ticks) {
  const walk = new Walk(crowd, starts);
  const abyss = tree.getBoundingBox(new Box3()).min.y - 5;
  const touches = capsuleTest(tree, PLAYER.radius - ALLOWED_DEPTH);
  const [ray, head, feet] = [new Ray(), new Vector3(), new Vector3()];

  const isSunk = ({ x, y, z }) => touches(feet.set(x, y - PLAYER.halfHeight, z), head.set(x, y + PLAYER.halfHeight, z));
  const hasCrossed = (from, to) => {
    const length = from.distanceTo(to);
    ray.set(from, to).direction.sub(from).normalize();
    return length > 0 && tree.raycastFirst(ray, DoubleSide, 0, length) !== null;
  };

  const strays = new Set();
  const places = starts.map((start) => new Vector3().copy(start));
  walk.restart();
  for (let tick = 1; tick <= ticks; tick++) {
    walk.advance();
    places.forEach((previous, index) => {
      const now = crowd.positionOf(index);
      const isLost = !Number.isFinite(now.x + now.y + now.z);
      const isWrong = isLost || hasCrossed(previous, now) || (tick % TICKS_PER_DEPTH_CHECK === 0 && isSunk(now));
      if (isWrong && !strays.has(index)) {
        console.error(`Character ${index} strayed on tick ${tick}, at ${now.x}, ${now.y}, ${now.z}.`);
        strays.add(index);
      }
      if (isLost || now.y < abyss) walk.respawn(index);
      previous.copy(crowd.positionOf(index));
    });
  }
  return strays.size;
}
