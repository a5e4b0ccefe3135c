// What planck's drivers share.
import { Box, Circle, World } from 'planck';

export const makeWorld = () => new World({ gravity: { x: 0, y: 0 }, allowSleep: false, continuousPhysics: false });

export function addBody(world, { shape, position, rotation }, type, fixture) {
  const body = world.createBody({ type, position, angle: rotation });
  body.createFixture(
    shape.type === 'circle' ? new Circle(shape.radius) : new Box(shape.halfWidth, shape.halfHeight),
    fixture,
  );
  return body;
}
