import { HitFlags } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { expectColliders, expectNear, RAY_ACCURACY, SWEEP_ACCURACY } from '../support/expectations.js';
import { add, along, distance, dot, length, range, vec } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { place } from '../support/scenes.js';
import { Recorder } from '../triggers/yard.js';
import { cast, castAll, overlap, POINT } from './ask.js';
import { dotAt, FLAT_SHAPES, figureOf, firstTouch, flatScene, gap, heading, randomPose, shifted } from './plane.js';

const KINDS = Object.keys(FLAT_SHAPES);
const VOLUME_PROBES = ['circle', 'capsule', 'rectangle'];
const isCloseCall = (a, b) => gap(a, b) !== 0 && Math.abs(gap(a, b)) < 1e-3;

describe.each([
  ['metres', 1, vec()],
  ['pixels', 60, vec(1900, 1000)],
])('in %s', (_, size, middle) => {
  function randomPiece(random, kind, reach) {
    const shape = FLAT_SHAPES[kind]?.(random, size) ?? POINT;
    const { position, rotation } = randomPose(random, reach * size);
    const pose = { position: add(middle, position), rotation };
    return { shape, pose, figure: figureOf(shape, pose) };
  }

  /** Runs `check` on many probes among one target of each kind. It says whether the probe hit. */
  function forProbes(kind, seed, check) {
    const random = new Random('plane', kind, size, seed);
    const outcomes = range(15).flatMap(() => {
      const { scope } = flatScene();
      const targets = KINDS.map((each) => randomPiece(random, each, 2.5));
      for (const target of targets)
        target.collider = place(scope, target.shape, target.pose.position, { rotation: target.pose.rotation });
      return range(12)
        .map(() => randomPiece(random, kind, 4))
        .filter((probe) => !targets.some(({ figure }) => isCloseCall(probe.figure, figure)))
        .map((probe) => check({ scope, targets, probe, direction: heading(random.between(0, 7)) }));
    });
    expect(new Set(outcomes)).toEqual(new Set([true, false]));
  }

  function judgeHit(hit, { probe, targets, direction }, expected) {
    const { figure } = targets.find(({ collider }) => collider === hit.collider);
    const accuracy = probe.shape === POINT ? RAY_ACCURACY : SWEEP_ACCURACY;
    const approach = -dot(hit.normal, direction);
    expect([hit.point.z, hit.normal.z, hit.triangle, approach > 0]).toEqual([0, 0, -1, true]);
    expect(Boolean(hit.flags & HitFlags.StartedInside)).toBe(expected === 0);
    expectNear(length(hit.normal), 1);
    expectNear(hit.distance, expected, accuracy / approach, 'distance');
    if (expected === 0) return;
    const arrived = shifted(probe.figure, direction, hit.distance);
    for (const each of [figure, arrived]) expect(gap(dotAt(hit.point), each)).toBeLessThan((2 * accuracy) / approach);
    expectNear(gap(shifted(arrived, hit.normal, 1e-3 * size), figure) / size, 1e-3, 2e-4, 'gap along the normal');
  }

  const touchesOf = ({ probe, targets, direction }) =>
    targets.map(({ figure }) => firstTouch(probe.figure, direction, 6 * size, figure));

  describe.each(seeds(1))('seed %i', (seed) => {
    it.each(['ray', ...VOLUME_PROBES])('a %s cast agrees with brute force', (kind) => {
      forProbes(kind, seed, (asked) => {
        const hit = cast(asked.scope, asked.probe.shape, asked.probe.pose, asked.direction, 6 * size);
        const expected = Math.min(...touchesOf(asked));
        expect(hit !== null).toBe(expected < Infinity);
        if (hit) judgeHit(hit, asked, expected);
        return hit !== null;
      });
    });

    it('a ray for all hits agrees with brute force', () => {
      forProbes('ray', seed, (asked) => {
        const hits = castAll(asked.scope, asked.probe.pose.position, asked.direction, 6 * size);
        const touches = touchesOf(asked);
        const colliders = asked.targets.map(({ collider }) => collider);
        expectColliders(
          hits,
          colliders.filter((_, index) => touches[index] < Infinity),
        );
        for (const [index, hit] of hits.entries()) judgeHit(hit, asked, touches.toSorted((a, b) => a - b)[index]);
        return hits.length > 0;
      });
    });

    it.each(VOLUME_PROBES)('a %s overlap agrees with brute force', (kind) => {
      forProbes(kind, seed, ({ scope, targets, probe }) => {
        const hits = overlap(scope, probe.shape, probe.pose);
        const touched = targets.filter(({ figure }) => gap(probe.figure, figure) <= 0);
        expectColliders(
          hits,
          touched.map(({ collider }) => collider),
        );
        for (const { collider, figure } of touched) {
          const hit = hits.find((each) => each.collider === collider);
          expect([hit.point.z, hit.normal.z]).toEqual([0, 0]);
          expectNear(hit.distance, Math.max(0, gap(dotAt(probe.pose.position), figure)), SWEEP_ACCURACY);
          expect(gap(dotAt(hit.point), figure)).toBeLessThan(SWEEP_ACCURACY);
          expectNear(distance(along(hit.point, hit.normal, hit.distance), probe.pose.position), 0, SWEEP_ACCURACY);
        }
        return hits.length > 0;
      });
    });

    it.each(KINDS.flatMap((a) => KINDS.map((b) => [a, b])))(
      'a %s visits a %s as brute force says',
      (kind, zoneKind) => {
        const random = new Random('visits', kind, zoneKind, size, seed);
        const seen = range(60).map(() => {
          const { world, scope } = flatScene();
          const [visitor, zone] = [randomPiece(random, kind, 2), randomPiece(random, zoneKind, 0)];
          const [body, owner] = [visitor, zone].map(
            ({ shape, pose: { position, rotation } }, index) =>
              place(scope, shape, position, { rotation, body: 'rigid', isTrigger: index === 1 }).entity,
          );
          const { log } = new Recorder(owner, []);
          const direction = heading(random.between(0, 7));
          const isIn = (amount) => gap(shifted(visitor.figure, direction, amount), zone.figure) <= 0;
          world.step();
          expect(log.length).toBe(+isIn(0));
          body.moveTo(along(visitor.pose.position, direction, 3 * size));
          world.step();
          const met = firstTouch(visitor.figure, direction, 3 * size, zone.figure) < Infinity;
          expect(log.join('')).toBe(isIn(3 * size) ? '+' : met ? '+-' : '');
          return log.length;
        });
        expect(seen).toEqual(expect.arrayContaining([0, 2]));
      },
    );
  });
});
