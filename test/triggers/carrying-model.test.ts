// Follows every ball's centre through the scope, one call at a time, and expects exactly the calls that this implies.
import { expect, it } from 'vitest';
import { nearestOnSegment } from '../support/convex-pieces.js';
import { along, copy, distance, range, subtract, turn, unit, Y } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { sphere } from '../support/shapes.js';
import { yard } from './yard.js';

/** A ball touches a volume when their centres are this near. */
const TOUCH = 1.25;
/** A path that comes within this of grazing may count or not. */
const GRAZE = 1e-3;

const lineage = (entity) => (entity ? [entity, ...lineage(entity.parent)] : []);
const placeOf = (entity) => copy(entity.worldPosition);

/** How far along a stretch a ball first touches a volume, `Infinity` if it never does, or NaN if that is in doubt. */
function firstTouch(from, to, center) {
  const gap = distance(nearestOnSegment(from, to, center), center) - TOUCH;
  if (gap > -GRAZE) return gap < GRAZE ? NaN : Infinity;
  const foot = nearestOnSegment(
    along(from, unit(subtract(to, from)), -1e3),
    along(to, unit(subtract(to, from)), 1e3),
    center,
  );
  return distance(from, center) < TOUCH
    ? 0
    : distance(from, foot) - Math.sqrt(TOUCH ** 2 - distance(foot, center) ** 2);
}

it.each(seeds(3))(
  'balls that are moved, carried, dropped and teleported get the calls of their paths, seed %i',
  (seed) => {
    const random = new Random('itinerary', seed);
    const { scope, volume, zone, body, step } = yard();
    const zones = range(8).map((index) => volume({}, zone(0, { name: `(${index})`, shape: sphere(1) })).entity);
    for (const each of zones) each.teleport(random.point(4));
    const balls = range(5).map((index) => body(`b${index}`, 30));
    const entities = [...balls, scope.createEntity({ rotation: turn(Y, 1) }), scope.createEntity()];
    const zonesAround = (ball) => zones.filter((each) => distance(placeOf(each), placeOf(ball)) < TOUCH);
    let passes = 0;
    step();
    for (const _ of range(2000)) {
      const before = balls.map(zonesAround);
      const paths = balls.map(() => []);
      /** Moves at two levels of one hierarchy are simultaneous, unless a jump or a change of parent is between them. */
      const movers = new Map();
      for (const _ of range(random.below(10))) {
        const entity = random.pick(entities);
        const riders = balls.filter((ball) => lineage(ball).includes(entity));
        const parent = random.pick([null, random.pick(entities)]);
        const action = random.pick(['move', 'move', 'teleport', 'adopt']);
        if (action === 'move' && riders.every((ball) => (movers.get(ball) ?? entity) === entity)) {
          const starts = riders.map(placeOf);
          entity.moveTo(random.point(4));
          for (const [index, ball] of riders.entries()) {
            paths[balls.indexOf(ball)].push([starts[index], placeOf(ball)]);
            movers.set(ball, entity);
          }
        } else if (action !== 'move' && parent !== entity.parent && !lineage(parent).includes(entity)) {
          if (action === 'adopt') entity.setParent(parent);
          else entity.teleport(random.point(4), turn(Y, random.between(0, 6)));
          for (const ball of riders) movers.delete(ball);
        }
      }
      const calls = step().split(' ');
      for (const [index, ball] of balls.entries()) {
        const after = zonesAround(ball);
        const arrivals = zones
          .filter((each) => !before[index].includes(each))
          .map((each) => {
            const touches = paths[index].map(([from, to], leg) => 1e3 * leg + firstTouch(from, to, placeOf(each)));
            return { each, when: Math.min(...touches, after.includes(each) ? 1e6 : Infinity) };
          })
          .filter(({ when }) => when !== Infinity);
        if (arrivals.some(({ when }) => Number.isNaN(when))) continue;
        const call = (each, sign) => `${each.name}${sign}${ball.name}`;
        const exits = before[index].filter((each) => !after.includes(each)).map((each) => call(each, '-'));
        const visits = arrivals.flatMap(({ each }) => [
          call(each, '+'),
          ...(after.includes(each) ? [] : [call(each, '-')]),
        ]);
        const own = calls.filter((each) => each.endsWith(ball.name));
        expect(own.toSorted()).toEqual([...exits, ...visits].sort());
        const enters = own.filter((each) => each.includes('+'));
        const times = enters.map((name) => arrivals.find(({ each }) => call(each, '+') === name).when);
        expect(times.every((when, at) => at === 0 || when > times[at - 1] - GRAZE)).toBe(true);
        passes += visits.length - arrivals.length;
      }
    }
    expect(passes).toBeGreaterThan(500);
  },
);
