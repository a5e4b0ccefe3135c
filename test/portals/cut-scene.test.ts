// A scene is cut along z = 0, each half is moved into a scope of its own, and one big portal joins them.
// Every query must still give the answer that brute force gives for the whole scene.
import { HitFlags, World } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { expectHit, expectSame } from '../support/expectations.js';
import { Judge, target } from '../support/judge.js';
import { along, ORIGIN, poseToOuter, range, reverseTurn, rotate, times, toInner, toOuter, Z } from '../support/math.js';
import { isOverlap, QUERY_NAMES, queriesIn, randomQuery } from '../support/queries.js';
import { Random, seeds } from '../support/random.js';
import { openPortal, place } from '../support/scenes.js';
import { anyTarget } from '../support/shapes.js';

/** Random collider options and a pose that keeps all of it on one side of the cut, often only just. */
function randomProp(random, sign) {
  const options = anyTarget(random);
  const frame = random.pose(7);
  const pieces = target(null, options, frame).pieces();
  const clearance = Math.min(...pieces.map((piece) => sign * piece.farthest(times(Z, -sign)).z - piece.radius));
  const wanted = random.between(0.005, random.pick([0.3, 4]));
  return { options, frame: { ...frame, position: along(frame.position, Z, sign * (wanted - clearance)) } };
}

function cutScene(random) {
  const world = new World();
  const [near, far] = [-1, 1].map((sign) => ({
    sign,
    face: { scope: world.createScope(`${sign}`), ...random.pose(300) },
  }));
  const { portal, link } = openPortal(world, near.face, far.face, { halfWidth: 60 });
  const addProp = ({ face }, sign) => {
    const { options, frame } = randomProp(random, sign);
    const { position, rotation } = poseToOuter(face, frame);
    return target(place(face.scope, options.shape, position, { rotation, scale: options.scale }), options, frame);
  };
  const targets = [near, far].flatMap((half) => range(16).map(() => addProp(half, half.sign)));
  return { world, near, far, portal, link, targets, addProp };
}

/** Asks a query of the whole scene in the half where it starts, and gives the hits in the whole scene's space. */
function askAcross({ world, near, far, portal, link }, query) {
  const [{ face }, { face: otherFace }] = query.probe.position.z < 0 ? [near, far] : [far, near];
  const probe = { ...query.probe, ...poseToOuter(face, query.probe) };
  const direction = rotate(face.rotation, query.direction ?? ORIGIN);
  return queriesIn(world, face.scope)
    .ask({ ...query, probe, direction })
    .map((hit) => {
      const point = toInner(face, hit.point);
      const normal = rotate(reverseTurn(face.rotation), hit.normal);
      const isBeyond = hit.collider?.entity.scope === otherFace.scope;
      const home = isBeyond ? otherFace : face;
      const inScope = { pointInScope: toOuter(home, point), normalInScope: rotate(home.rotation, normal) };
      expectHit(hit, { scope: home.scope, ...inScope }, 1e-9);
      expectSame(Boolean(hit.flags & HitFlags.ThroughPortal), isBeyond, 'ThroughPortal');
      if (isBeyond) expectHit(hit, { link, portal, portalCount: 1 });
      const { collider, entity, distance, triangle, flags } = hit;
      return { collider, entity, distance, triangle, flags, point, normal, isBeyond };
    });
}

describe.each(QUERY_NAMES)('%s in a scene cut in two by a turned, offset portal', (name) => {
  it.each(seeds(2))('gives the answers of the whole scene, seed %i', (seed) => {
    const random = new Random(name, 'cut', seed);
    const scene = cutScene(random);
    // What lies behind a face is no part of the whole scene. Overlaps do report it in their own scope.
    if (!isOverlap(name) && seed % 2 === 0) {
      for (const half of [scene.near, scene.far]) for (const _ of range(10)) scene.addProp(half, -half.sign);
    }
    const judge = new Judge();
    let hitsBeyond = 0;
    for (const _ of range(300)) {
      const { center } = random.pick(scene.targets);
      const query = randomQuery(random, name, center);
      // Half the queries start close to the cut, where their shapes straddle it.
      if (random.chance(0.5)) query.probe.position = { ...center, z: random.between(-0.5, 0.5) };
      const hits = askAcross(scene, query);
      judge.check(query, hits, scene.targets);
      hitsBeyond += hits.filter((hit) => hit.isBeyond).length;
    }
    judge.expectHitsAndMisses(10);
    expect(hitsBeyond).toBeGreaterThan(2);
  });
});
