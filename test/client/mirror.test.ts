import { createHits, World } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { Random, seeds } from '../support/random.js';
import { addBody, idsOf, join, run, serve } from './support.js';

const PARTIES = ['red', 'blue'];

/** A small world in which anything may happen in a tick. */
function churningWorld(random, dimensions) {
  const world = new World();
  const flat = dimensions === 2;
  const scopes = ['a', 'b', 'c', 'd'].map((id) => world.createScope(id, { dimensions }));
  const pose = (reach) => ({
    position: random.point(reach),
    rotation: flat ? random.between(-3, 3) : random.rotation(),
  });
  const face = () => ({ scope: random.pick(scopes), ...pose(2) });
  const shape = () => {
    const size = random.between(0.3, 0.8);
    const corners = [size, 0, 0, 0, size, 0, -size, -size, size, 0, 0, -size];
    const points = [0, 3, 6].map((i) => ({ x: corners[i], y: corners[i + 1] }));
    if (flat)
      return random.pick([
        { type: 'circle', radius: size },
        { type: 'polygon', points },
      ]);
    return random.pick([
      { type: 'sphere', radius: size },
      { type: 'hull', positions: corners },
    ]);
  };
  const addPortal = () => {
    const portal = world.createPortal({ near: face(), halfWidth: 3, halfHeight: flat ? undefined : 3 });
    for (const party of random.pick([[null], [null], PARTIES])) portal.createLink({ party, far: face() }).open();
  };
  const entities = () => scopes.flatMap((scope) => scope.entities);
  const spawn = () => {
    const parent = random.chance(0.3) ? random.pick(entities()) : null;
    const options = { parent, body: random.pick(['none', 'rigid', 'rigid']), party: 'red', ...pose(2) };
    (parent?.scope ?? random.pick(scopes)).createEntity(options).addCollider({ shape: shape() });
  };
  const player = addBody(scopes[0], { party: 'red' });
  for (let i = 0; i < 4; i++) addPortal();
  for (let i = 0; i < 20; i++) spawn();

  const isAbove = (above, entity) => entity !== null && (entity === above || isAbove(above, entity.parent));
  const other = () => random.pick(entities().filter((entity) => entity !== player));
  const link = () => random.pick(world.portals.flatMap((portal) => portal.links));
  const jump = (entity) => {
    const { position, rotation } = pose(2);
    entity?.teleport(position, rotation, entity.parent ? undefined : random.pick(scopes));
  };
  const changes = [
    spawn,
    spawn,
    () => other()?.destroy(),
    () => jump(other()),
    () => jump(random.chance(0.3) ? player : other()),
    (entity = other()) => {
      const parent = entity && random.pick([null, ...entity.scope.entities]);
      if (entity && !isAbove(entity, parent)) entity.setParent(parent);
    },
    (entity = other()) => entity && Object.assign(entity, { active: random.chance(0.7) }),
    (entity = other()) => entity && Object.assign(entity, { layer: random.below(32), replicated: { score: 0 } }),
    (entity = other()) => entity?.replicated && entity.replicated.score++,
    () => other()?.colliders[0]?.setShape(shape()),
    () => Object.assign(other()?.colliders[0] ?? {}, { enabled: random.chance(0.7) }),
  ];
  const layoutChanges = [
    () => link()?.[random.pick(['open', 'open', 'close'])](),
    () => link()?.setFar(face()),
    () => random.pick(world.portals).setNear(face()),
    () => random.chance(0.3) && addPortal(random.pick(world.portals).destroy()),
  ];
  /** @returns whether it changed the layout */
  const churn = () => {
    const changesLayout = random.chance(0.2);
    if (changesLayout) random.pick(layoutChanges)();
    for (const entity of entities()) {
      const { position, rotation } = pose(2);
      if (random.chance(0.4)) entity.moveTo(position, random.chance(0.5) ? rotation : undefined);
    }
    for (let i = random.below(3); i > 0; i--) random.pick(changes)();
    return changesLayout;
  };
  return { world, player, churn };
}

function heldScopes(world, own, party) {
  const ends = world.portals.flatMap((portal) => {
    const link = portal.linkFor(party);
    return link?.isOpen ? [[portal.near.scope, link.far.scope]] : [];
  });
  return [...new Set([own, ...ends.filter((pair) => pair.includes(own)).flat()])];
}

const describeScopes = (scopes) =>
  Object.fromEntries(
    scopes.flatMap((scope) =>
      scope.entities.map((entity) => [
        entity.id,
        {
          parent: entity.parent?.id,
          rest: JSON.stringify([
            [scope.id, entity.active, entity.layer, entity.party, entity.body, entity.replicated],
            entity.colliders.map(({ id, enabled, shape }) => [id, enabled, shape.type, shape.radius]),
          ]),
        },
      ]),
    ),
  );

const hits = createHits(256);

/** How far from a point a query finds each entity of a scope. */
function findAll(queries, scope, from, tick) {
  const count = queries.overlapSphere({ party: 'red' }, scope, from, 1000, hits, { tick, maxPortals: 0 });
  const found = hits.slice(0, count).filter(({ entity }) => entity !== null);
  return new Map(found.map(({ entity, distance }) => [entity.id, distance]));
}

const describeDoors = (world, scopes) =>
  JSON.stringify(
    world.portals
      .map((portal) => [portal.id, portal.near.scope, portal.linkFor('red')?.far.scope, portal.linkFor('red')?.isOpen])
      .filter((door) => scopes.some((scope) => door.includes(scope)))
      .map(([id, near, far, isOpen]) => [id, ...[near, far].map((end) => scopes.includes(end) && end.id), isOpen])
      .sort(),
  );

describe.each([3, 2])('a client in %iD', (dimensions) => {
  it.each(seeds(3))("shows the server's past at its render tick (seed %i)", async (seed) => {
    const random = new Random(seed, dimensions);
    const { world, player, churn } = churningWorld(random, dimensions);
    const client = await join(serve(world, { admit: () => ({ entity: player }) }));
    const past = new Map();
    const counts = { compared: 0, crossings: 0 };
    let crossings = [];
    let hasLayoutChanged = false;
    world.on('crossed', (crossing) => crossings.push(crossing));

    const record = () => {
      const held = heldScopes(world, player.scope, 'red');
      const state = { ids: idsOf(held), entities: describeScopes(held), doors: describeDoors(world, held) };
      past.set(world.tick, { ...state, own: player.scope.id, crossings, hasLayoutChanged });
      crossings = [];
    };
    const compare = () => {
      if (!past.has(world.tick)) record();
      const tick = client.renderTick;
      const [before, after] = [past.get(Math.floor(tick)), past.get(Math.ceil(tick))];
      const scopes = client.world.scopes.filter((scope) => !scope.remote);
      // Between ticks, a client cannot follow a way through a scope or link that it lacks, or has just changed.
      const unknowable = after.crossings
        .filter(
          ({ from, to, link }) =>
            after.hasLayoutChanged ||
            link.party === 'blue' ||
            ![from, to].every(({ id }) => before.ids.includes(id) && after.ids.includes(id)),
        )
        .map(({ entity }) => entity);
      const crossed = new Set(after.crossings.map(({ entity }) => entity.id));
      const rootOf = (id) => (before.entities[id]?.parent ? rootOf(before.entities[id].parent) : id);
      const isKnowable = (id) =>
        before === after || (id in before.entities && !unknowable.some((entity) => entity.id === rootOf(id)));

      expect(idsOf(scopes)).toEqual(before.ids);
      expect(describeDoors(client.world, scopes)).toBe(before.doors);
      expect(client.entity.id).toBe(player.id);
      if (crossed.size === 0 || before === after) {
        expect(describeScopes(scopes)).toEqual(before.entities);
        expect(client.scope.id).toBe(before.own);
      }
      for (const scope of scopes.filter(({ id }) => after.ids.includes(id))) {
        const from = { x: random.pick([-30, 30]), y: random.between(-30, 30), z: random.between(-30, 30) };
        const here = findAll(client.queries, scope, from);
        const there = findAll(world.queries, world.scope(scope.id), from, tick);
        const ids = [...there.keys()].filter(isKnowable);
        expect([...here.keys()].filter(isKnowable).sort(), `at ${tick}`).toEqual(ids.sort());
        for (const id of ids) {
          expect(here.get(id), `entity ${id} at ${tick}`).toBeCloseTo(there.get(id), 2.3);
          counts.compared++;
          if (crossed.has(id)) counts.crossings++;
        }
      }
    };
    const beforeStep = () => {
      hasLayoutChanged = churn();
    };
    run(world, [client], 120, { beforeStep, afterFrame: compare, frames: 2 });
    expect(counts.compared).toBeGreaterThan(500);
    expect(counts.crossings).toBeGreaterThan(10);
  });
});
