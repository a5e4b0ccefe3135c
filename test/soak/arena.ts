// One small world of the soak. It does random things to itself, and judges every answer by brute force.
import assert from 'node:assert/strict';
import { createHits, HitFlags, TriggerVolume, World } from 'portalcast';
import { SWEEP_ACCURACY } from '../support/accuracy.js';
import { Churn, randomOptions } from '../support/churn.js';
import { overlaps, sinksInto } from '../support/judge.js';
import { add, along, copy, distance, length, ORIGIN, pose, range, subtract, unit, vec } from '../support/math.js';
import { at, boxProbe, capsuleProbe, RAY, sphereProbe } from '../support/probes.js';
import { isOverlap, PROBE_KINDS, QUERY_NAMES, queriesIn } from '../support/queries.js';
import { isWithin, Stage } from '../support/stage.js';
import { Doors, facesOf, PARTIES } from './doors.js';
import { judgeAnswer } from './portal-judge.js';
import { firstLeg, routeOf } from './route.js';

const HISTORY = 12;
const MOST_PROPS = 10;
const REACH = 3;

class Headcount extends TriggerVolume {
  inside = new Set();

  onAdmittedObjectEntered(visitor) {
    assert.ok(!this.inside.has(visitor), 'a second enter');
    this.inside.add(visitor);
  }

  onAdmittedObjectExited(visitor) {
    assert.ok(this.inside.delete(visitor), 'an exit with no enter');
  }
}

function probeOf({ shape: { type, radius, halfWidth, halfHeight, halfExtents }, frame }) {
  const { x, y, z } = halfExtents ?? vec(halfWidth, halfHeight);
  const rounded = type === 'capsule' ? capsuleProbe(radius, halfHeight) : sphereProbe(radius);
  return at(radius === undefined ? boxProbe(x, y, z) : rounded, frame.position, frame.rotation);
}

function memoized(make) {
  const made = new Map();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key);
}

export class Arena {
  /** Its own, since a record that is seldom overwritten would keep a finished world alive. */
  hits = createHits(128);

  /** `count(name)` is told of each operation, and of what the queries met. */
  constructor(dice, count, hasPortals = dice.chance(0.6)) {
    const { origin } = dice;
    const world = new World({ historyTicks: HISTORY });
    const scopes = ['a', 'b'].map((id) => world.createScope(id, { dimensions: dice.isFlat ? 2 : 3 }));
    const stage = new Stage(world, origin);
    Object.assign(this, { dice, count, world, scopes, stage, hasPortals });
    this.churn = new Churn(stage, dice, { scopes, reach: REACH, origin, makeTarget: () => dice.target() });
    this.doors = new Doors(world, scopes, dice);
    // Runners and volumes keep out of the hierarchies, so that their centres and their visitors are plain to see.
    this.runners = range(2).map((index) =>
      this.spawnActor({ body: 'rigid', party: PARTIES[index] }, { shape: dice.primitive() }),
    );
    this.volumes = range(2).map(() => this.spawnActor({}, { ...this.solidTarget(), isTrigger: true }));
    for (const node of this.volumes) node.volume = new Headcount(node.entity);
    this.past = [];
    this.step();
  }

  solidTarget() {
    const options = this.dice.target();
    return options.shape.type === 'mesh' ? this.solidTarget() : options;
  }

  spawnActor(options, collider) {
    const node = this.stage.spawn(this.dice.pick(this.scopes), this.churn.poseUnder(null), null, options);
    this.stage.addCollider(node, { ...collider, data: 1 });
    return node;
  }

  operate() {
    const { dice, stage, churn } = this;
    const props = stage.nodes.slice(this.runners.length + this.volumes.length);
    const node = dice.pick(props);
    const roll = dice.below(100);
    const run = (name, act) => {
      this.count(name);
      act();
    };
    if (roll < 20) this.query();
    else if (roll < 30) run('steps', () => this.step());
    else if (roll < 40) this.run(dice.pick(this.runners));
    else if (roll < 43) run('moves', () => this.wander(dice.pick(this.volumes)));
    else if (roll < 46 && this.hasPortals) run('link changes', () => this.doors.change());
    else if (!node || (roll < 56 && props.length < MOST_PROPS))
      run('spawns', () => churn.spawn(dice.chance(0.4) ? node : null));
    else if (roll < 58) run('destroys', () => stage.destroy(node));
    else if (roll < 78) run('moves', () => this.wander(node));
    else if (roll < 84) run('teleports', () => churn.teleport(dice.chance(0.2) ? dice.pick(this.runners) : node));
    else if (roll < 88) run('re-parentings', () => churn.reparent(node, props));
    else if (roll < 92) run('switches', () => stage.setActive(node, !node.active || dice.chance(0.7)));
    else
      run('collider changes', () =>
        node.parts.length > 2 ? stage.removeCollider(node, node.parts[0]) : churn.changeCollider(node),
      );
  }

  /** Moves a node a little, or back if it has strayed. */
  wander(node) {
    const home = node.parent ? ORIGIN : this.dice.origin;
    const isNear = distance(node.pose.position, home) < 2 * REACH * this.dice.scale;
    // Quarter turns could add up to half a turn in one step, which has no shorter arc.
    if (isNear && node.legs.length === 0) this.churn.nudge(node);
    else this.stage.move(node, pose(this.churn.poseUnder(node.parent).position, node.pose.rotation));
  }

  /** Moves a body anywhere, through at most one face. Where more would happen, it jumps. */
  run(node) {
    const goal = this.churn.poseUnder(null).position;
    const way = subtract(goal, node.pose.position);
    const first = firstLeg(node.scope, at(RAY, subtract(node.pose.position, this.dice.origin)), unit(way));
    const legs = length(way) > 0 && routeOf(first, (scope) => facesOf(this.doors.records, scope, node.entity.party), 1);
    const met = legs ? legs.filter(({ to }) => to < length(way) + 1e-3) : [];
    const isPlain = legs && met.every(({ passes, to }) => passes && to < length(way) - 1e-3);
    this.count(isPlain ? 'moves' : 'teleports');
    if (!isPlain) return this.churn.teleport(node);
    const link = this.stage.move(node, pose(goal, node.pose.rotation));
    assert.ok(link === (met[0]?.exit.link ?? null), 'a body took the wrong link');
    if (link) this.count('(crossings)');
  }

  step() {
    const { world, past } = this;
    const snapshot = this.stage.step();
    past[world.tick % (HISTORY + 2)] = { snapshot, doors: this.doors.records };
    const targetsIn = memoized((scope) => snapshot.targets(scope));
    const targetOf = ({ scope, parts }) => targetsIn(scope).find(({ collider }) => collider === parts[0].collider);
    for (const node of this.volumes) {
      assert.equal(node.volume.visitorCount, node.volume.inside.size);
      for (const runner of this.runners) {
        const isInside = node.volume.inside.has(runner.entity);
        assert.ok(!isInside || runner.scope === node.scope, 'a visitor is in another scope');
        if (runner.scope !== node.scope) continue;
        const [probe, zone] = [probeOf(targetOf(runner)), targetOf(node)];
        const isRight = isInside
          ? overlaps(probe, zone, SWEEP_ACCURACY)
          : !zone.pieces().some((piece) => sinksInto({ probe, isFlat: this.dice.isFlat }, piece, SWEEP_ACCURACY));
        if (!isRight)
          assert.fail(
            `a visitor is wrongly ${isInside ? 'in' : 'out'}\n${JSON.stringify([probe, zone.shape, zone.scale, zone.frame])}`,
          );
        if (isInside) this.count('(visits)');
      }
    }
  }

  /** The world as an asker sees it, now or at a past tick. */
  view(tick, party, asker) {
    const { snapshot, doors } =
      tick === undefined ? { doors: this.doors.records } : this.past[Math.floor(tick) % (HISTORY + 2)];
    const own = asker ? this.stage.nodes.filter((node) => isWithin(node, asker)).flatMap(({ parts }) => parts) : [];
    const all = (scope) => (snapshot ? snapshot.targets(scope, tick % 1) : this.stage.targets(scope));
    return {
      scopes: this.scopes,
      targets: memoized((scope) =>
        all(scope).filter(({ collider }) => !own.some((part) => part.collider === collider)),
      ),
      faces: memoized((scope) => facesOf(doors, scope, party)),
    };
  }

  /** A query that is aimed at a collider or a face, relative to the origin of the action. */
  aim(view, scope) {
    const { dice } = this;
    const name = dice.pick(QUERY_NAMES);
    const subject = dice.pick(dice.chance(0.3) ? view.faces(scope) : view.targets(scope));
    const aim = add(subject?.frame.position ?? ORIGIN, dice.point(dice.pick([0, 1.5, 1.5, 1.5])));
    const probe = dice.probe(PROBE_KINDS[name]);
    const options = { ...randomOptions(dice), maxPortals: dice.pick(isOverlap(name) ? [0, 1, 1] : [0, 1, 1, 3]) };
    const query = {
      name,
      options,
      isFlat: dice.isFlat,
      isRounded: !dice.isOnGrid || dice.origin.x > 0 || dice.scale > 32,
    };
    if (isOverlap(name)) return { ...query, probe: at(probe, aim) };
    const direction = dice.direction();
    const stride = () => Math.abs(dice.point(6).x);
    const maxDistance = dice.chance(0.15) ? dice.pick([0, Infinity]) : 2 * stride();
    return { ...query, probe: at(probe, along(aim, direction, -stride())), direction, maxDistance };
  }

  query() {
    const { dice, world, count } = this;
    const { origin } = dice;
    const scope = dice.pick(this.scopes);
    const oldest = Math.max(1, world.oldestTick);
    const time = dice.between(oldest, world.tick);
    const tick = dice.pick([undefined, undefined, undefined, Math.round(time), time]);
    const runner = dice.chance(0.3) ? dice.pick(this.runners) : null;
    const party = runner?.entity.party ?? dice.pick(PARTIES);
    const view = this.view(tick, party, runner);
    const query = this.aim(view, scope);
    query.options.tick = tick;
    const probe = at(query.probe, add(origin, query.probe.position));
    query.probe.position = subtract(probe.position, origin);
    const answer = queriesIn(world, scope).ask(
      { ...query, probe },
      { asker: runner?.entity ?? { party }, hits: this.hits },
    );
    const hits = answer.map((hit) => ({
      ...hit,
      point: subtract(hit.point, origin),
      pointInScope: subtract(hit.pointInScope, origin),
      normal: copy(hit.normal),
    }));
    for (const hit of hits) {
      const sum =
        hit.distance + length(hit.point) + length(hit.normal) + length(hit.pointInScope) + length(hit.normalInScope);
      assert.ok(Number.isFinite(sum), 'a hit holds NaN');
      assert.equal(Boolean(hit.flags & HitFlags.Rewound), tick !== undefined, 'Rewound is wrong');
    }
    count(query.name);
    if (!judgeAnswer(query, hits, scope, view)) return count('(queries with more than one right answer)');
    count(hits.length > 0 ? '(hits)' : '(misses)');
    if (dice.isFlat) count('(2D queries)');
    if (tick !== undefined) count('(rewound queries)');
    if (hits.some(({ portalCount }) => portalCount > 0)) count('(hits through portals)');
  }
}
