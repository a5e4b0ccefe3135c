// A top-down world in pixels, with y down. It runs in the page alone.
import { createTrigger, type Entity, type Scope, type Shape2D, World } from 'portalcast';

export const ROOM_SIZE = 400;

const rectangle = (halfWidth: number, halfHeight: number): Shape2D => ({ type: 'rectangle', halfWidth, halfHeight });
const circle = (radius: number): Shape2D => ({ type: 'circle', radius });
const polygon = (...corners: number[][]): Shape2D => ({ type: 'polygon', points: corners.map(([x, y]) => ({ x, y })) });

/** An entity's `data` is its colour. */
function add(scope: Scope<2>, color: string, x: number, y: number, shape: Shape2D, isTrigger = false): Entity<2> {
  const entity = scope.createEntity({ position: { x, y }, data: color });
  entity.addCollider({ shape, isTrigger });
  return entity;
}

export function createRooms() {
  const world = new World();
  const [yard, cave] = ['yard', 'cave'].map((id) => world.createScope(id, { dimensions: 2 }));
  const half = ROOM_SIZE / 2;
  for (const [scope, color] of [
    [yard, '#d4603f'],
    [cave, '#7a6bd6'],
  ] as const) {
    for (const side of [-half - 6, half + 6]) {
      add(scope, color, side, 0, rectangle(6, half + 12));
      add(scope, color, 0, side, rectangle(half + 12, 6));
    }
  }
  add(yard, '#e6c49f', -20, -90, circle(38));
  add(yard, '#e6c49f', 110, 110, circle(26));
  add(yard, '#e6c49f', -120, 120, polygon([-40, -40], [40, -40], [40, -15], [-15, -15], [-15, 40], [-40, 40]));
  add(cave, '#9a9cff', -120, 110, polygon([-45, 30], [0, -45], [45, 30], [0, 10]));
  add(cave, '#9a9cff', 35, -80, circle(18));
  const paddle = add(cave, '#ff5ecb', 0, 60, rectangle(60, 7));

  // East out of the yard is south into the cave.
  const door = world.createPortal({ near: { scope: yard, position: { x: half, y: 0 } }, halfWidth: 55 });
  door.createLink({ far: { scope: cave, position: { x: 0, y: -half }, rotation: Math.PI / 2 } }).open();

  const pad = add(cave, '#a6f75c30', 130, 130, circle(40), true);
  createTrigger(pad, {
    kind: 'event',
    onFirstIn: () => Object.assign(pad, { data: '#a6f75c' }),
    onLastOut: () => Object.assign(pad, { data: '#a6f75c30' }),
  });

  const player = yard.createEntity({ body: 'character', position: { x: 20, y: 10 }, data: '#fff6ea' });
  player.addCollider({ shape: { type: 'capsule', radius: 12, halfHeight: 0 } });
  return { world, door, paddle, player };
}
