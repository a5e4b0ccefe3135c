// A scene made of any mesh: finds the places in it where a player could stand.
import { DoubleSide, Ray, Triangle, Vector3 } from 'three';
import { buildTree, capsuleTest } from '../engines/three-mesh-bvh/library.mjs';
import { readParts } from './gltf.mjs';
import { mergeParts, meshColliders } from './mesh.mjs';
import { PLAYER } from './probes.mjs';
import { list, plain, retry } from './random.mjs';

/** An upright capsule that holds every swept shape, however the box is turned. */
const ROOM = { radius: 0.45, halfHeight: PLAYER.halfHeight };
const STANDING_HEIGHT = 1.15;
const COMPASS = list(6, (point) => new Vector3(Math.sin(point + 0.3), 0, Math.cos(point + 0.3)));
/** After this many tries a point need not have walls around it, since some levels have none. */
const PATIENCE = 40;

/** Returns a way to draw points evenly from the triangles that face up. */
function floorSampler({ positions, indices }) {
  const triangle = new Triangle();
  const normal = new Vector3();
  const select = (offset) => {
    for (const [index, corner] of [triangle.a, triangle.b, triangle.c].entries()) {
      corner.fromArray(positions, 3 * indices[offset + index]);
    }
    return triangle;
  };
  const floors = [];
  let area = 0;
  for (let offset = 0; offset < indices.length; offset += 3) {
    if (select(offset).getNormal(normal).y < 0.8) continue;
    area += triangle.getArea();
    floors.push({ offset, areaSoFar: area });
  }
  if (floors.length === 0) throw new Error('The level has no floor.');

  return (random) => {
    const target = random.between(0, area);
    let [low, high] = [0, floors.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (floors[middle].areaSoFar < target) low = middle + 1;
      else high = middle;
    }
    const { a, b, c } = select(floors[low].offset);
    return a.clone().lerp(b.lerp(c, random.between(0, 1)), Math.sqrt(random.between(0, 1)));
  };
}

export function levelOf(mesh) {
  const tree = buildTree(mesh);
  const touches = capsuleTest(tree, ROOM.radius);
  const onFloor = floorSampler(mesh);
  const raised = (point, height) => point.clone().setY(point.y + height);
  // Seeing the fronts of walls on most sides rules out roofs, and the insides of solid blocks.
  const isIndoors = (point) =>
    COMPASS.filter((way) => tree.raycastFirst(new Ray(point, way), DoubleSide)?.face.normal.dot(way) < 0).length >= 4;

  const freePoint = (random) =>
    retry('place with room for a player 1.8 units tall', (tries) => {
      const point = raised(onFloor(random), STANDING_HEIGHT);
      if (touches(raised(point, -ROOM.halfHeight), raised(point, ROOM.halfHeight))) return undefined;
      return (tries >= PATIENCE || isIndoors(point)) && plain(point);
    });
  return {
    colliders: meshColliders(mesh),
    tree,
    freePoint,
    anyPoint: (random) => plain(raised(new Vector3().copy(freePoint(random)), random.between(-0.5, 2.5))),
    aim: (random) => random.heading(-0.3, 0.3),
  };
}

export const readLevel = async (path) => levelOf(mergeParts(await readParts(path)));
