// Scenes with portals. The mapping between faces is worked out here, apart from portalcast's own.
import { Quaternion, Vector3 } from 'three';
import { makeProbes, QUERIES } from './probes.mjs';
import { halfWidthOfField, propField } from './props.mjs';
import { list, plain, Random, retry, turnAboutY, vector } from './random.mjs';

export const OPENING = { halfWidth: 1, halfHeight: 1.2 };

/** Two fields of 1,000 props and a door between them. Its frames are kept clear, so a straddling shape meets nothing. */
export function twoRooms() {
  const [near, far] = [
    { position: vector(3, 2, -5), rotation: turnAboutY(0.6) },
    { position: vector(-7, 2, 4), rotation: turnAboutY(-2.1) },
  ].map((face, room) => {
    const keep = ({ position }) => new Vector3().subVectors(position, face.position).length() > 3.5;
    return { face, ...propField(1000, { seed: `room ${room}`, keep }) };
  });

  /** Casts that reach the door unhindered. Each is there `whole`, and as its `first` and `second` leg. */
  const casts = (range, count) => {
    const random = new Random('through the door');
    return list(count, () =>
      retry('clear way to the door', () => {
        const onFace = new Vector3(random.around(0.5), random.around(0.7), 0);
        const heading = new Vector3(random.around(0.8), random.around(0.1), 1).normalize();
        const along = ({ position, rotation }, metres) =>
          plain(onFace.clone().addScaledVector(heading, metres).applyQuaternion(rotation).add(position));
        const leg = (face, from, length) => ({
          origin: along(face, from),
          direction: plain(heading.clone().applyQuaternion(face.rotation)),
          range: length,
        });
        const lead = 2 + random.below(range / 2 - 1);
        for (let back = lead; back > 1; back -= 0.5) if (!near.hasRoom(along(near.face, -back))) return undefined;
        return {
          whole: leg(near.face, -lead, range),
          first: leg(near.face, -lead, lead),
          second: leg(far.face, 0, range - lead),
        };
      }),
    );
  };
  return { near, far, casts };
}

export const FEW_DOORS = 10;
export const MANY_DOORS = 1000;
export const PROPS_AMONG_DOORS = 10_000;

/** Whether a ray comes within 1 cm of going in through a face. */
function enters({ origin, direction, range }, { position, rotation }) {
  if (Math.abs(origin.x - position.x) > range + 2 || Math.abs(origin.z - position.z) > range + 2) return false;
  const toFace = new Quaternion().copy(rotation).invert();
  const from = new Vector3().subVectors(origin, position).applyQuaternion(toFace);
  const way = new Vector3().copy(direction).applyQuaternion(toFace);
  const distance = -from.z / way.z;
  if (way.z <= 0 || distance < -0.01 || distance > range + 0.01) return false;
  const { x, y } = from.addScaledVector(way, distance);
  return Math.abs(x) < OPENING.halfWidth + 0.01 && Math.abs(y) < OPENING.halfHeight + 0.01;
}

/**
 * Doors strewn over a field of props, and rays among them. No ray goes through any but the first few doors, so it has
 * the same legs and the same answer with few as with many, and only the search for a face differs.
 */
export function strewnDoors(rayCount) {
  const random = new Random('doors');
  const half = halfWidthOfField(PROPS_AMONG_DOORS);
  const field = propField(PROPS_AMONG_DOORS);
  const faces = list(MANY_DOORS, () => ({
    position: vector(random.around(half), 2, random.around(half)),
    rotation: turnAboutY(random.angle()),
  }));
  const extra = faces.slice(FEW_DOORS);
  const rays = makeProbes(field, QUERIES.raycast, rayCount).filter((ray) => !extra.some((face) => enters(ray, face)));
  return { colliders: field.colliders, faces, rays };
}
