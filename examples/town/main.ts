// A tour of portalcast in a small town. The inn is a narrow house whose door leads, with a quarter turn, into a hall
// far bigger than the house. The bank's door gives each team a vault of its own.
import {
  CharacterMover,
  createHit,
  createHits,
  type Hit,
  HitFlags,
  type Link,
  type Portal,
  type Scope,
} from 'portalcast';
import { createWorld, loadLevel } from 'portalcast/level';

const level = await loadLevel(new URL('town.level.json', import.meta.url));
const world = createWorld(level);
const { queries } = world;
const street = world.scope('street') as Scope;
const hall = world.scope('hall') as Scope;
const innDoor = (world.portal('inn door') as Portal).linkFor('red') as Link;

const red = { party: 'red' };
const eye = { x: 0, y: 1.2, z: 0 };
const north = { x: 0, y: 0, z: 1 };
const PERSON = { type: 'capsule', radius: 0.3, halfHeight: 0.6 } as const;
const hit = createHit();
const hits = createHits(16);

function describe({ entity, portal, scope, distance, flags }: Hit): string {
  const what = flags & HitFlags.Aperture ? `the closed ${portal?.id}` : `the ${entity?.name} in the ${scope?.id}`;
  return `${what} at ${distance.toFixed(2)} m`;
}

const heading = (text: string): void => console.log(`\n${text}`);
const say = (label: string, text: string): void => console.log(`  ${label.padEnd(36)}${text}`);
const sayCast = (label: string, found: boolean): void => say(label, found ? `hits ${describe(hit)}` : 'misses');

function shootAtTheDoor(): void {
  heading('Shots at the inn door');
  sayCast('red, door open', queries.raycast(red, street, eye, north, 100, hit));
  innDoor.close();
  sayCast('red, door closed', queries.raycast(red, street, eye, north, 100, hit));
  innDoor.open();
  sayCast('blue, who has no link', queries.raycast({ party: 'blue' }, street, eye, north, 100, hit));
}

function sweepAndBlast(): void {
  heading('Sweeps and a blast');
  sayCast('a ball that fits the door', queries.sweepSphere(red, street, eye, 0.5, north, 100, hit));
  sayCast('a ball that does not', queries.sweepSphere(red, street, eye, 1.1, north, 100, hit));
  const count = queries.overlapSphere(red, street, { x: 0, y: 1, z: 9 }, 3, hits);
  for (const found of hits.slice(0, count)) say('a 3 m blast on the doorstep', `reaches ${describe(found)}`);
}

function shootIntoThePast(): void {
  heading('A thief runs across the hall, and the shot arrives 100 ms late');
  const thief = hall.createEntity({ name: 'thief', body: 'character', position: { x: 6, y: 0.9, z: -2 } });
  thief.addCollider({ shape: PERSON });
  for (let step = 1; step <= 26; step++) {
    thief.moveTo({ x: 6, y: 0.9, z: -2 + step / 10 });
    world.step();
  }
  const tick = world.tick - 0.1 * world.tickRate;
  sayCast('now', queries.raycast(red, street, eye, north, 20, hit));
  sayCast('rewound to what the player saw', queries.raycast(red, street, eye, north, 20, hit, { tick }));
  thief.destroy();
}

function standOnThePlate(): void {
  heading('A guard walks onto the pressure plate before the bank');
  const stop = world.on('trigger', ({ name }) => say(`tick ${world.tick}`, name));
  const guard = street.createEntity({
    party: 'red',
    layer: level.layers.players,
    body: 'character',
    position: { x: -10.5, y: 0.9, z: 4 },
  });
  guard.addCollider({ shape: PERSON });
  const shoot = (): boolean => queries.raycast(red, street, { x: -9.5, y: 1.2, z: 0 }, north, 100, hit);
  sayCast('a shot before', shoot());
  const mover = new CharacterMover(guard);
  for (let step = 0; step < 40; step++) {
    mover.move({ x: 0, y: -0.05, z: 0.075 });
    world.step();
  }
  sayCast('a shot while the guard is on it', shoot());
  guard.destroy();
  sayCast('a shot after the guard is destroyed', shoot());
  stop();
}

function measureSpeed(): void {
  heading('Speed on this machine, with shots fanned over the inn');
  const aims = Array.from({ length: 1000 }, (_, i) => ({
    x: ((i % 40) - 20) / 100,
    y: (Math.floor(i / 40) - 12) / 100,
    z: 1,
  }));
  const kinds = {
    rays: (aim: typeof north) => queries.raycast(red, street, eye, aim, 100, hit),
    'sphere sweeps': (aim: typeof north) => queries.sweepSphere(red, street, eye, 0.2, aim, 100, hit),
  };
  for (const [kind, query] of Object.entries(kinds)) {
    const start = performance.now();
    let count = 0;
    for (; performance.now() - start < 1000; count += aims.length) for (const aim of aims) query(aim);
    say(kind, `${Math.round((1000 * count) / (performance.now() - start)).toLocaleString('en')} queries per second`);
  }
}

shootAtTheDoor();
sweepAndBlast();
shootIntoThePast();
standOnThePlate();
measureSpeed();
