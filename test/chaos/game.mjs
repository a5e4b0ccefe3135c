// The game that the workers run: walkers go from scope to scope while doors open and close. A walker counts its trips,
// and marks each with a number of its own, its trail, so that two lives of one walker can be told apart.
import { randomInt } from 'node:crypto';
import { openSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';

const { seed, spawned, log } = JSON.parse(process.env.CHAOS);
const at = (z) => ({ x: 0, y: 0, z });
const subtreeOf = (entity) => [entity, ...entity.children.flatMap(subtreeOf)];
const walkersIn = (scope) => scope.entities.filter(({ tag, ghost }) => tag === 'walker' && !ghost);

let state = seed;
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

export default function game(worker) {
  const file = openSync(log, 'a');
  // Written at once, so that a kill loses no line.
  const note = (event, { name, data, scope }) =>
    writeSync(file, `${JSON.stringify({ event, name, ...data, scope: scope.id, worker: worker.id })}\n`);
  const { world } = worker;
  const owned = () => world.scopes.filter(({ remote }) => !remote);
  let isWalking = false;

  function wander(walker) {
    const from = walker.scope;
    const choice = random();
    if (choice < 0.2) walker.teleport(at(0), undefined, world.scopes[Math.floor(random() * world.scopes.length)]);
    else {
      const way = choice < 0.6 ? 1 : -1;
      walker.teleport(at(4 * way));
      walker.moveTo(at(6 * way));
    }
    if (walker.scope === from) return;
    const { trips, trail } = walker.data;
    walker.data = { trips: trips + 1, trail: randomInt(1, 2 ** 47), before: trail };
    note('left', walker);
  }

  worker.on('acquired', ({ scope, resumed }) => {
    for (let i = 0; i < spawned && !resumed; i++) {
      const name = `${scope.id} guest ${i}`;
      const walker = scope.createEntity({ name, body: 'rigid', tag: 'walker', data: { trips: 0, trail: 0 } });
      walker.addCollider({ shape: { type: 'sphere', radius: 0.25 } });
      const hat = scope.createEntity({ name: `${name} hat`, parent: walker });
      scope.createEntity({ name: `${name} feather`, parent: hat });
    }
    for (const walker of walkersIn(scope)) note('resumed', walker);
  });
  worker.on('arrived', ({ entity }) => {
    note('arrived', entity);
    // Games move things between ticks too.
    if (isWalking && random() < 0.1) wander(entity);
  });
  worker.on('tick', () => {
    if (!isWalking) return;
    for (const walker of owned().flatMap(walkersIn)) if (random() < 0.06) wander(walker);
    const [link] = world.portals[Math.floor(random() * world.portals.length)].links;
    if (!link.isOpen) link.open();
    else if (random() < 0.1) link.close();
  });

  const orders = createInterface({ input: process.stdin }).on('line', (order) => {
    isWalking = order === 'walk';
    if (order !== 'count') return;
    const describe = (root) => ({
      ...root.data,
      name: root.name,
      id: root.id,
      scope: root.scope.id,
      subtree: subtreeOf(root).map(({ name }) => name),
    });
    const roots = owned().flatMap(({ entities }) => entities.filter(({ parent, ghost }) => !parent && !ghost));
    const doors = world.portals.map(({ links }) => links[0].isOpen);
    console.log(JSON.stringify({ event: 'census', scopes: worker.stats.scopes, roots: roots.map(describe), doors }));
  });
  // Its runner is gone.
  orders.on('close', () => process.kill(process.pid, 'SIGTERM'));
}
