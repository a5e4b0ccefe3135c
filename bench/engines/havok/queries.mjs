// Queries go through collectors, with input arrays that are reused. Havok's lower-level ray call is not used: the
// layout of its buffers is undocumented.
import { ANSWER, countBodies, countingNearest, MISS, NORMAL, outcome, POINT } from '../../harness/probing.mjs';
import { addBodies, havok, makeShape, TICK } from './library.mjs';

const EVERY_GROUP = [0xffffffff, 0xffffffff];
const HIT_TRIGGERS = false;
const IGNORED_BODY = [0n];
/** Where a contact holds its body, its position and its normal. */
const CONTACT_BODY = 0;
const CONTACT_POINT = 3;
const CONTACT_NORMAL = 4;

const [from, to, turn] = [3, 3, 4].map((length) => Array.from({ length }, () => 0.5));
const [, nearest] = havok.HP_QueryCollector_Create(1);
const [, every] = havok.HP_QueryCollector_Create(1024);
const countIn = (collector) => havok.HP_QueryCollector_GetNumHits(collector)[1];

function setPath({ origin, direction, range }) {
  from[0] = origin.x;
  from[1] = origin.y;
  from[2] = origin.z;
  to[0] = origin.x + direction.x * range;
  to[1] = origin.y + direction.y * range;
  to[2] = origin.z + direction.z * range;
}

function setPathAndTurn(probe) {
  setPath(probe);
  ({ x: turn[0], y: turn[1], z: turn[2], w: turn[3] } = probe.rotation);
}

/** A result starts with the fraction travelled, and ends with the contact on what was hit. */
function recordNearest(getResult, range) {
  outcome[ANSWER] = MISS;
  if (countIn(nearest) === 0) return;
  const result = getResult(nearest, 0)[1];
  const contact = result[result.length - 1];
  outcome[ANSWER] = result[0] * range;
  for (let axis = 0; axis < 3; axis++) {
    outcome[POINT + axis] = contact[CONTACT_POINT][axis];
    outcome[NORMAL + axis] = contact[CONTACT_NORMAL][axis];
  }
}

const bodyIn = (getResult) => (index) => getResult(every, index)[1].at(-1)[CONTACT_BODY][0];
const bodyOfRayHit = bodyIn(havok.HP_QueryCollector_GetCastRayResult);
const bodyOfOverlap = bodyIn(havok.HP_QueryCollector_GetShapeProximityResult);

export function queriesIn(world, scene) {
  // Havok reports each triangle, so on one mesh a collector of one hit is enough.
  const isOneMesh = scene.colliders.length === 1;

  const rayInput = [from, to, EVERY_GROUP, HIT_TRIGGERS, IGNORED_BODY];
  const raycast = (probe) => {
    setPath(probe);
    havok.HP_World_CastRayWithCollector(world, nearest, rayInput);
    recordNearest(havok.HP_QueryCollector_GetCastRayResult, probe.range);
  };
  const raycastAll = (probe) => {
    setPath(probe);
    havok.HP_World_CastRayWithCollector(world, every, rayInput);
    if (scene.hasMeshes) countBodies(countIn(every), bodyOfRayHit);
    else outcome[ANSWER] = countIn(every);
  };
  return {
    ray: () => raycast,
    rayAll: () => (isOneMesh ? countingNearest(raycast) : raycastAll),
    sweep(shape) {
      const input = [makeShape(shape), turn, from, to, HIT_TRIGGERS, IGNORED_BODY];
      return (probe) => {
        setPathAndTurn(probe);
        havok.HP_World_ShapeCastWithCollector(world, nearest, input);
        recordNearest(havok.HP_QueryCollector_GetShapeCastResult, probe.range);
      };
    },
    overlap(shape) {
      const widestGap = 0;
      const input = [makeShape(shape), from, turn, widestGap, HIT_TRIGGERS, IGNORED_BODY];
      const collector = isOneMesh ? nearest : every;
      return (probe) => {
        setPathAndTurn(probe);
        havok.HP_World_ShapeProximityWithCollector(world, collector, input);
        if (scene.hasMeshes) countBodies(countIn(every), bodyOfOverlap);
        else outcome[ANSWER] = countIn(collector);
      };
    },
  };
}

export const start = () => (scene) => {
  const [, world] = havok.HP_World_Create();
  addBodies(world, scene.colliders);
  havok.HP_World_Step(world, TICK);
  return queriesIn(world, scene);
};
