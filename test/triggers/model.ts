// Does random things to a world of balls, and works out by brute force what its volumes should say.
import assert from 'node:assert/strict';
import { World } from 'portalcast';
import { add, clamp, distance, dot, lerp, range, subtract, turn, vec, Y } from '../support/math.js';
import { openPortal } from '../support/scenes.js';
import { Recorder } from './yard.js';

const REACH = 5;
/** A path that dips less than this into a volume may count or not. */
const GRAZE = 1e-3;
const PORTAL_SHIFT = vec(0, 1.5);

export class HandlerError extends Error {}

const lineage = (entity) => (entity ? [entity, ...lineage(entity.parent)] : []);
const within = (set, entity) => lineage(entity).some((each) => set.has(each));
const isLive = (entity) => !entity.destroyed && lineage(entity).every(({ active }) => active);
const isOn = (collider) => !collider.destroyed && collider.enabled && isLive(collider.entity);
const placeOf = ({ worldPosition: { x, y, z } }) => vec(x, y, z);

function visitorOf(entity) {
  const nearest = (kind) => lineage(entity).find(({ body }) => body === kind);
  return nearest('rigid') ?? nearest('character') ?? entity;
}

function gapToSegment(point, from, to) {
  const span = subtract(to, from);
  return distance(point, lerp(from, to, clamp(dot(subtract(point, from), span) / (dot(span, span) || 1), 0, 1)));
}

/** Whether a volume senses a collider that goes from `from` to `to` in `scope`. */
function senses(
  volume,
  collider,
  scope = collider.entity.scope,
  from = placeOf(collider.entity),
  to = from,
  depth = 0,
) {
  const [self, visitor] = [volume.entity, collider.entity].map(visitorOf);
  const reaches = visitor.body === 'rigid' || collider.entity.body === 'character' || self.body !== 'none';
  if (!reaches || visitor === self || scope !== volume.entity.scope || !isOn(collider)) return false;
  const gap = gapToSegment(placeOf(volume.entity), from, to) - collider.shape.radius + depth;
  return volume.entity.colliders.some((each) => each.isTrigger && each.enabled && gap <= each.shape.radius);
}

export class Model {
  log = [];
  world = new World();
  entities = [];
  solids = [];
  states = [];
  /** Entities changed in this step otherwise than by a root's travel. Their paths are not judged. */
  disturbed = new Set();
  travellers = new Set();
  /** The visitors that colliders had when they were carried in this step, before any change of parent. */
  carried = new Set();
  /** The visitors that colliders had when the latest step ended, if its handlers moved a volume. */
  overrun = [];
  /** Solids that were switched off or destroyed in this step, and are still. */
  vanished = new Set();
  /** The visitors that were off when the latest step began, and the entities that its handlers may have sent away. */
  gone = new Set();
  sent = new Set();
  counts = { passes: 0, crossings: 0, errors: 0 };
  inHandler = false;
  stepsBegun = 0;

  constructor(random, dimensions) {
    Object.assign(this, { random, dimensions });
    this.scopes = ['a', 'b'].map((id) => this.world.createScope(id, { dimensions }));
    const rotation = dimensions === 2 ? 0 : turn(Y, Math.PI / 2);
    const [near, far] = this.scopes.map((scope) => ({ scope, rotation }));
    openPortal(this.world, near, { ...far, position: PORTAL_SHIFT }, { halfWidth: 1000 });
    for (const _ of range(20)) this.spawn();
  }

  point(reach) {
    const { x, y, z } = this.random.point(reach);
    return vec(x, y, this.dimensions === 2 ? 0 : z / 3);
  }

  spawn() {
    const { random } = this;
    const parent = random.chance(0.3) ? random.pick(this.entities) : null;
    const entity = (parent?.scope ?? random.pick(this.scopes)).createEntity({
      name: `${this.world.tick}.${this.log.length}.${this.entities.length}`,
      parent,
      position: this.point(parent ? 1.5 : REACH),
      body: random.pick(['none', 'rigid', 'rigid', 'character']),
      tag: random.pick(['', 'Player']),
    });
    this.entities.push(entity);
    this.disturbed.add(entity);
    this.addBall(entity, false);
    if (random.chance(0.4)) this.addVolume(entity);
  }

  addBall(entity, isTrigger) {
    const radius = this.random.between(0.3, 1) * (isTrigger ? 2.5 : 1);
    const shape = { type: this.dimensions === 2 ? 'circle' : 'sphere', radius };
    const collider = entity.addCollider({ shape, isTrigger });
    if (!isTrigger) this.solids.push(collider);
  }

  addVolume(entity) {
    this.addBall(entity, true);
    const rescanOnEnable = this.random.chance(0.5);
    const volume = new Recorder(entity, this.log, {
      rescanOnEnable,
      requiredTag: this.random.pick(['', '', 'Player']),
    });
    const state = { volume, rescanOnEnable, madeAt: this.stepsBegun, on: isLive(entity), offCalls: 0 };
    Object.assign(state, { touches: new Map(), passed: new Map(), entered: new Set() });
    Object.assign(state, { left: new Set(), endedIn: new Set(), announced: new Set() });
    this.states.push(state);
    volume.hooks.enter = (visitor) =>
      this.handle(state, () => {
        assert.ok(!state.announced.has(visitor), 'a second enter');
        assert.ok(
          (isLive(visitor) || this.gone.has(visitor)) && state.on && state.mayEnter(visitor),
          'an enter with no cause',
        );
        state.announced.add(visitor);
        state.entered.add(visitor);
      });
    volume.hooks.exit = (visitor) =>
      this.handle(state, () => {
        assert.ok(state.announced.delete(visitor), 'an exit with no enter');
        assert.ok(!this.inside(state).has(visitor), 'an exit of one who is inside');
      });
    volume.hooks.off = () => this.handle(state, () => assert.ok(state.offCalls-- > 0, 'a deactivation with no cause'));
  }

  handle(state, note) {
    try {
      assert.ok(!this.inHandler, 'calls nest');
      this.catchUp();
      note();
      assert.equal(state.volume.visitorCount, state.announced.size);
      this.inHandler = true;
      if (this.random.chance(this.meddling)) this.act();
    } catch (error) {
      // Only the first error of a delivery is rethrown, and it may be a planned one.
      this.failure ??= error;
    }
    this.inHandler = false;
    if (this.random.chance(0.03)) throw new HandlerError();
  }

  /** The admitted visitors that the latest step found inside and that have not vanished since. */
  inside({ volume, touches }) {
    const visitors = [...touches.values()].filter(({ counts }) => counts).map(({ visitor }) => visitor);
    return new Set(visitors.filter(({ tag }) => volume.requiredTag === '' || tag === volume.requiredTag));
  }

  touching(state, counts) {
    const touch = (collider) => state.touches.get(collider) ?? { visitor: visitorOf(collider.entity), counts };
    const found = this.solids.filter((collider) => state.on && senses(state.volume, collider));
    return new Map(found.map((collider) => [collider, touch(collider)]));
  }

  /** Applies what takes effect at once: vanishing, and switching volumes. */
  catchUp() {
    this.entities = this.entities.filter(({ destroyed }) => !destroyed);
    const revived = [...this.vanished].filter(isOn);
    for (const collider of revived) this.vanished.delete(collider);
    for (const collider of this.solids) if (!isOn(collider)) this.vanished.add(collider);
    this.solids = this.solids.filter(({ destroyed }) => !destroyed);
    for (const state of this.states) {
      const { volume, touches, passed } = state;
      for (const [collider, { visitor }] of touches)
        if (!isOn(collider) || visitorOf(collider.entity) !== visitor) {
          touches.delete(collider);
          state.left.add(visitor);
        }
      for (const collider of revived) passed.delete(collider);
      const on = volume.enabled && !volume.destroyed && isLive(volume.entity);
      if (on === state.on) continue;
      state.on = on;
      for (const each of [touches, passed, state.announced]) each.clear();
      if (!on) state.offCalls++;
      else if (!state.rescanOnEnable && state.madeAt !== this.stepsBegun) state.touches = this.touching(state, false);
    }
  }

  move(entity) {
    const { scope, parent } = entity;
    const start = placeOf(entity);
    const goal = this.point(parent ? 1.5 : REACH);
    const crossed = entity.moveTo(goal) !== null;
    const end = placeOf(entity);
    const legs = [[scope, start, crossed ? lerp(start, goal, start.x / (start.x - goal.x)) : end]];
    if (crossed) legs.push([entity.scope, add(legs[0][2], subtract(end, goal)), end]);
    this.counts.crossings += crossed;
    for (const each of this.entities) if (lineage(each).includes(entity)) this.travellers.add(each);
    if (parent) this.disturbed.add(entity);
    for (const collider of this.solids.filter((each) => lineage(each.entity).includes(entity))) {
      this.carried.add({ collider, visitor: visitorOf(collider.entity) });
      const offset = subtract(placeOf(collider.entity), end);
      for (const { volume, passed, endedIn, on } of this.states)
        for (const [home, from, to] of legs) {
          const dips = (depth) => on && senses(volume, collider, home, add(from, offset), add(to, offset), depth);
          if (isOn(collider)) endedIn[senses(volume, collider) ? 'add' : 'delete'](collider);
          if (dips(0)) passed.set(collider, passed.get(collider) || dips(GRAZE));
        }
    }
  }

  act() {
    const { random } = this;
    if (this.entities.length < 20) this.spawn();
    const entity = random.pick(this.entities);
    const collider = random.pick(entity.colliders);
    const volume = random.pick(this.states)?.volume;
    const parent = random.pick([null, random.pick(this.entities)]);
    const disturb = (change) => () => {
      this.disturbed.add(entity);
      change();
    };
    const actions = [
      ...range(10).map(() => () => this.move(entity)),
      disturb(() =>
        entity.teleport(this.point(REACH), undefined, entity.parent ? undefined : random.pick(this.scopes)),
      ),
      disturb(
        () =>
          (!parent || (parent.scope === entity.scope && !lineage(parent).includes(entity))) && entity.setParent(parent),
      ),
      disturb(() => collider && Object.assign(collider, { enabled: random.chance(0.7) })),
      disturb(() => (random.chance(0.5) ? collider?.destroy() : this.addBall(entity, random.chance(0.3)))),
      () => {
        this.move(entity);
        if (random.chance(0.3)) entity.destroy();
        else entity.active = false;
      },
      () => Object.assign(entity, { active: random.chance(0.8) }),
      () => volume && !volume.destroyed && Object.assign(volume, { enabled: random.chance(0.65) }),
      () => random.chance(0.3) && random.pick([entity, entity, volume])?.destroy(),
    ];
    this.meddled = true;
    const { scope } = entity;
    random.pick(actions)();
    if (this.inHandler && (this.disturbed.has(entity) || entity.scope !== scope))
      for (const each of this.entities) if (lineage(each).includes(entity)) this.sent.add(each);
    this.catchUp();
  }

  /** Runs a change from outside any handler, and checks that all its calls came before it returned. */
  run(change) {
    try {
      change();
    } catch (error) {
      if (!(error instanceof HandlerError)) throw error;
      this.counts.errors++;
    }
    if (this.failure) throw this.failure;
    this.catchUp();
    const names = (visitors) => [...visitors].map(({ name }) => name).sort();
    for (const state of this.states) {
      // One that a handler has sent elsewhere may have had its enter called off.
      const isDue = (visitor) => state.announced.has(visitor) || !within(this.sent, visitor);
      const expected = names([...this.inside(state)].filter(isDue));
      assert.deepEqual([names(state.announced), names(state.volume.visitors)], [expected, expected]);
      assert.deepEqual([state.volume.visitorCount, state.offCalls], [expected.length, 0]);
    }
    this.states = this.states.filter(({ volume }) => !volume.destroyed);
  }

  /** Sets who may enter a volume in this step, and returns those who must go right through it. */
  foresee(state) {
    const { volume, touches } = state;
    const stoodStill = !within(this.disturbed, volume.entity) && !within(this.travellers, volume.entity);
    const isJudged = ({ entity }) => stoodStill && !within(this.disturbed, entity);
    const visitorsOf = (colliders) => new Set(colliders.map(({ entity }) => visitorOf(entity)));
    state.touches = this.touching(state, true);
    const passers = [...state.passed.keys()].filter(
      (each) => isJudged(each) && !touches.has(each) && !state.touches.has(each),
    );
    const mayMeet = ({ entity }) => within(this.travellers, entity) || within(this.travellers, volume.entity);
    const unjudged = [...this.solids, ...this.vanished].filter((each) => !isJudged(each) && mayMeet(each));
    const calledOff = [...state.passed.keys()].filter(({ entity }) => within(this.sent, entity));
    const allowed = new Set([...this.inside(state), ...visitorsOf([...passers, ...unjudged, ...calledOff])]);
    for (const { collider, visitor } of this.carried) if (!isJudged(collider)) allowed.add(visitor);
    if (state.wasMoved) for (const visitor of this.overrun) allowed.add(visitor);
    state.mayEnter = (visitor) => allowed.has(visitor) && volume.admits(visitor);
    for (const each of this.vanished)
      if (state.endedIn.has(each) || !isJudged(each)) state.left.add(visitorOf(each.entity));
    const vanishedInside = (each) => !isOn(each) && state.left.has(visitorOf(each.entity));
    const certain = visitorsOf(passers.filter((each) => state.passed.get(each) && !vanishedInside(each)));
    state.left.clear();
    state.endedIn.clear();
    state.passed.clear();
    state.entered.clear();
    return [...certain].filter((visitor) => volume.admits(visitor) && !state.announced.has(visitor));
  }

  playTick() {
    this.meddling = this.random.pick([0, 0.3]);
    for (const _ of range(this.random.below(8))) this.run(() => this.act());
    const due = this.states.flatMap((state) => this.foresee(state).map((visitor) => ({ state, visitor })));
    this.disturbed.clear();
    this.travellers.clear();
    const formers = [...this.carried].map(({ visitor }) => visitor);
    const leavers = [...this.vanished].map(({ entity }) => visitorOf(entity));
    this.gone = new Set([...formers, ...leavers, ...this.overrun].filter((each) => !isLive(each)));
    this.carried.clear();
    this.vanished = new Set([...this.vanished].filter(({ destroyed }) => !destroyed));
    this.sent.clear();
    this.meddled = false;
    this.stepsBegun++;
    this.run(() => this.world.step());
    for (const state of this.states) state.wasMoved = within(this.travellers, state.volume.entity);
    const hasOverruns = this.states.some(({ wasMoved }) => wasMoved);
    this.overrun = hasOverruns ? this.solids.map(({ entity }) => visitorOf(entity)) : [];
    if (this.meddled) return;
    for (const { state, visitor } of due) assert.ok(state.entered.has(visitor), 'a pass was missed');
    this.counts.passes += due.length;
  }
}
