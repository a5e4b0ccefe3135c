// The 2D scene: two rooms side by side, and a lamp whose rays go through the door between them.
import { CharacterMover, createCrossings, createHit, type Entity, type Shape2D, type Vector2 } from 'portalcast';
import { recordCast } from 'portalcast/three';
import { element, hints } from '../../../src/viewer/dom.js';
import { everyFrame } from '../../../src/viewer/frames.js';
import { axis } from '../../../src/viewer/keys.js';
import { createRooms, ROOM_SIZE } from './rooms.js';

const SPEED = 190;
const RAYS = 121;
const SPREAD = 0.9;
const RANGE = 900;
const LONGEST_FRAME = 0.1;
const CONTROLS = { WASD: 'walk', 'Mouse, arrows': 'turn the lamp', 'Blue door': 'leads to the other room, turned' };
/** Where each room is drawn, along x. */
const CENTERS: Record<string, number> = { yard: -250, cave: 250 };

function outline(shape: Shape2D): Path2D {
  const path = new Path2D();
  if (shape.type === 'polygon') for (const { x, y } of shape.points) path.lineTo(x, y);
  else if (shape.type !== 'rectangle') path.arc(0, 0, shape.radius, 0, 2 * Math.PI);
  else path.rect(-shape.halfWidth, -shape.halfHeight, 2 * shape.halfWidth, 2 * shape.halfHeight);
  return path;
}

export function playFlatland() {
  const { world, door, paddle, player } = createRooms();
  // Seen from above, no way is up.
  const mover = new CharacterMover(player, { up: null });
  const [hit, crossings] = [createHit<2>(), createCrossings<2>(1)];
  const canvas = element('canvas');
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  const back = element('a', { href: '/' }, 'Back to the 3D game');
  document.body.append(
    canvas,
    element('div', { className: 'status' }, element('b', {}, 'The same API in 2D'), back),
    element('div', { className: 'hints' }, ...hints(CONTROLS)),
  );

  let aim = 0;
  canvas.onpointermove = ({ x, y }) => {
    const point = pen
      .getTransform()
      .inverse()
      .transformPoint({ x: x * devicePixelRatio, y: y * devicePixelRatio });
    aim = Math.atan2(point.y - player.position.y, point.x - CENTERS[player.scope.id] - player.position.x);
  };

  function fill(scope: string, { x, y }: Vector2, rotation: number, color: string, path: Path2D) {
    pen.save();
    pen.translate(CENTERS[scope] + x, y);
    pen.rotate(rotation);
    Object.assign(pen, { fillStyle: color }).fill(path);
    pen.restore();
  }

  function drawLamp() {
    const { scope, position: origin } = player;
    Object.assign(pen, { strokeStyle: '#ffd89155', lineWidth: 1.2 });
    for (let ray = 0; ray < RAYS; ray++) {
      const angle = aim + SPREAD * (ray / (RAYS - 1) - 0.5);
      const direction = { x: Math.cos(angle), y: Math.sin(angle) };
      const found = world.queries.raycast(player, scope, origin, direction, RANGE, hit, undefined, crossings);
      const { legs } = recordCast({ scope, origin, direction, maxDistance: RANGE, found, hit, crossings });
      for (const { scope, from, to } of legs)
        pen.stroke(new Path2D(`M${CENTERS[scope] + from.x} ${from.y}L${CENTERS[scope] + to.x} ${to.y}`));
    }
  }

  function draw() {
    const [width, height] = [innerWidth * devicePixelRatio, innerHeight * devicePixelRatio];
    Object.assign(canvas, { width, height });
    const zoom = Math.min(width / 1000, height / 640);
    pen.setTransform(zoom, 0, 0, zoom, width / 2, height / 2);
    for (const [id, x] of Object.entries(CENTERS)) {
      Object.assign(pen, { fillStyle: '#1f1c40' }).fillRect(x - ROOM_SIZE / 2, -ROOM_SIZE / 2, ROOM_SIZE, ROOM_SIZE);
      Object.assign(pen, { fillStyle: '#97a3b9', font: '600 14px system-ui', textAlign: 'center' });
      pen.fillText(id.toUpperCase(), x, ROOM_SIZE / 2 + 36);
    }
    drawLamp();
    const entities = Object.keys(CENTERS).flatMap((id): readonly Entity<2>[] => world.scope(id, 2)?.entities ?? []);
    for (const { scope, position, rotation, data, colliders } of entities)
      fill(scope.id, position, rotation, data as string, outline(colliders[0].shape));
    const opening = outline({ type: 'rectangle', halfWidth: 4, halfHeight: door.halfWidth });
    for (const { scope, position, rotation } of [door.near, door.links[0].far])
      fill(scope.id, position, rotation, '#5ee6ff', opening);
  }

  everyFrame(LONGEST_FRAME, (seconds, now) => {
    const [x, y] = [axis('KeyD', 'KeyA'), axis('KeyS', 'KeyW')];
    const stride = (SPEED * seconds) / (Math.hypot(x, y) || 1);
    paddle.moveTo(paddle.position, now / 1500);
    mover.move({ x: x * stride, y: y * stride });
    aim += mover.turn + 2 * seconds * axis('ArrowRight', 'ArrowLeft');
    world.step();
    draw();
  });
  return { world, player };
}
