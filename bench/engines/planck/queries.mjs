import { AABB, Circle, Settings, ShapeCast, ShapeCastInput, ShapeCastOutput, Vec2 } from 'planck';
import { ANSWER, MISS, NORMAL, outcome, POINT, recordVector } from '../../harness/probing.mjs';
import { reachOf } from '../../scenes/probes.mjs';
import { addBody, makeWorld } from './library.mjs';

function rayQuery(world) {
  const end = new Vec2();
  let length = 0;
  const keepNearest = (_fixture, point, normal, fraction) => {
    outcome[ANSWER] = fraction * length;
    recordVector(POINT, point);
    recordVector(NORMAL, normal);
    return fraction;
  };
  return ({ origin, direction, range }) => {
    length = range;
    outcome[ANSWER] = MISS;
    world.rayCast(origin, end.setCombine(1, origin, range, direction), keepNearest);
  };
}

/** planck sweeps one shape at another only, so the candidates come from its tree and are thinned by bounding circle. */
function sweepQuery(world, { radius }) {
  const [input, output, bounds, end] = [new ShapeCastInput(), new ShapeCastOutput(), new AABB(), new Vec2()];
  input.proxyB.set(new Circle(radius), 0);
  let probe;

  const visit = (fixture) => {
    const { origin, direction, range } = probe;
    const transform = fixture.getBody().getTransform();
    const x = transform.p.x - origin.x;
    const y = transform.p.y - origin.y;
    const reach = fixture.getUserData() + radius;
    const limit = outcome[ANSWER] === MISS ? range : outcome[ANSWER];
    if (Math.abs(x * direction.y - y * direction.x) > reach) return true;
    if (x * direction.x + y * direction.y - reach > limit) return true;

    input.proxyA.set(fixture.getShape(), 0);
    // The cast stops one polygon skin deep. Only polygons have that skin, so against a circle it is added here.
    input.proxyB.m_radius = fixture.getType() === 'circle' ? radius + Settings.polygonRadius : radius;
    input.transformA.set(transform);
    input.translationB.setMul(limit, direction);
    if (ShapeCast(output, input)) {
      outcome[ANSWER] = output.lambda * limit;
      recordVector(POINT, output.point);
      recordVector(NORMAL, output.normal);
    }
    return true;
  };
  return (next) => {
    probe = next;
    outcome[ANSWER] = MISS;
    input.transformB.p.setVec2(probe.origin);
    bounds.combinePoints(probe.origin, end.setCombine(1, probe.origin, probe.range, probe.direction));
    world.queryAABB(bounds.extend(radius), visit);
  };
}

export const start = () => (scene) => {
  const world = makeWorld();
  for (const collider of scene.colliders) addBody(world, collider, 'static', { userData: reachOf(collider.shape) });
  return { ray: () => rayQuery(world), sweep: (shape) => sweepQuery(world, shape) };
};
