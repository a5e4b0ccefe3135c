// Runs a list of queries. A query takes a probe (see scenes/probes.mjs) and writes to `outcome`: a number that it
// returned could be boxed, and that garbage would be charged to the engine.
import { timeSteady } from './timing.mjs';

export const MISS = -1;

/** Offsets in `outcome`. The answer is a distance, `MISS`, or a count of hits. */
export const ANSWER = 0;
export const POINT = 1;
export const NORMAL = 4;

/** The latest query's result. Every engine fetches the point and the normal of a cast, as a game would. */
export const outcome = new Float64Array(7);

export function recordVector(offset, vector) {
  outcome[offset] = vector.x;
  outcome[offset + 1] = vector.y;
  outcome[offset + 2] = vector.z ?? 0;
}

/** For engines that give a ray's distance but not its point. */
export function recordPointOnRay({ origin, direction }) {
  const distance = outcome[ANSWER];
  outcome[POINT] = origin.x + direction.x * distance;
  outcome[POINT + 1] = origin.y + direction.y * distance;
  outcome[POINT + 2] = origin.z === undefined ? 0 : origin.z + direction.z * distance;
}

/** Makes an all-hits ray from a nearest-hit one. With one collider that is the same answer, and a peer's fastest way. */
export function countingNearest(raycast) {
  return (probe) => {
    raycast(probe);
    outcome[ANSWER] = outcome[ANSWER] === MISS ? 0 : 1;
  };
}

const bodiesSeen = [];

/** Answers with the number of different bodies among some hits, for engines that report each triangle. */
export function countBodies(hitCount, bodyOfHit) {
  let count = 0;
  for (let hit = 0; hit < hitCount; hit++) {
    bodiesSeen[count] = bodyOfHit(hit);
    if (bodiesSeen.indexOf(bodiesSeen[count]) === count) count++;
  }
  outcome[ANSWER] = count;
}

export function answerAll(query, probes, answers = new Float64Array(probes.length)) {
  for (let index = 0; index < probes.length; index++) {
    query(probes[index]);
    answers[index] = outcome[ANSWER];
  }
  return answers;
}

/** The reading of one query, with the answers of the very calls that were measured. */
export function timeQuery(query, probes) {
  const answers = answerAll(query, probes);
  return { ...timeSteady(() => answerAll(query, probes, answers), probes.length), answers };
}
