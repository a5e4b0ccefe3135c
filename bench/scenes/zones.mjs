// Trigger zones 2 to 6 m across, one per 100 m², and as many visitors, who run laps at 5 m/s and ignore each other.
import { HITBOXES } from './match.mjs';
import { meshColliders } from './mesh.mjs';
import { PLAYER } from './probes.mjs';
import { list, Random, UPRIGHT, vector, vector2 } from './random.mjs';
import { terrainMesh } from './terrain.mjs';

const LAP_TICKS = 300;
const LAP_RADIUS = 4;
const SINES = Float64Array.from({ length: LAP_TICKS }, (_, tick) => Math.sin((2 * Math.PI * tick) / LAP_TICKS));

/** Doors hang this high, so that no lap is stopped by one. */
const OVERHEAD = 4;

const hexagon = (radius) => ({
  type: 'polygon',
  points: list(6, (corner) =>
    vector2(radius * Math.cos((corner * Math.PI) / 3), radius * Math.sin((corner * Math.PI) / 3)),
  ),
});

/** Nearly level ground that reaches past every lap. */
function groundOf(half) {
  const { positions, indices } = terrainMesh(2 * (2 * (half + 2 * LAP_RADIUS)) ** 2);
  return meshColliders({ positions: positions.map((value, at) => (at % 3 === 1 ? value / 100 : value)), indices });
}

/** The first `carried` visitors each take one of the zones along, which senses all the others and any ground or crates. */
export function makeZones({
  count,
  dimensions = 3,
  carried = 0,
  hasGround,
  crates = 0,
  doors = 0,
  hasLimbs,
  hasHexagons,
}) {
  const random = new Random('zones');
  const flat = dimensions === 2;
  const half = 5 * Math.sqrt(count);
  const size = () => random.between(1, 3);
  const anywhere = () =>
    flat ? vector2(random.around(half), random.around(half)) : vector(random.around(half), 0.9, random.around(half));
  const round = () => ({ type: flat ? 'circle' : 'sphere', radius: size() });
  const square = () =>
    flat
      ? { type: 'rectangle', halfWidth: size(), halfHeight: size() }
      : { type: 'box', halfExtents: vector(size(), size(), size()) };

  const rotation = flat ? 0 : UPRIGHT;
  const zones = list(count, (index) => ({ shape: index % 2 ? round() : square(), position: anywhere(), rotation }));
  const centres = list(count, anywhere);
  const position = anywhere();

  /** Returns one reused vector. */
  const positionAt = (visitor, tick) => {
    const centre = centres[visitor];
    const phase = tick + 13 * visitor;
    const ahead = LAP_RADIUS * SINES[(phase + LAP_TICKS / 4) % LAP_TICKS];
    position.x = centre.x + LAP_RADIUS * SINES[phase % LAP_TICKS];
    if (flat) position.y = centre.y + ahead;
    else position.z = centre.z + ahead;
    return position;
  };
  const shape = flat ? { type: 'circle', radius: PLAYER.radius } : PLAYER;
  const visitors = list(count, (visitor) => ({ shape, position: { ...positionAt(visitor, 0) }, rotation }));
  for (const [visitor, { shape }] of zones.splice(0, carried).entries()) visitors[visitor].zone = shape;
  const crate = () => ({ type: 'box', halfExtents: vector(size() / 3, 0.5, size() / 3) });
  const colliders = list(crates, () => ({ shape: crate(), position: anywhere(), rotation }));
  if (hasGround) colliders.push(...groundOf(half));
  if (hasHexagons) for (const zone of zones) zone.shape = hexagon(size());
  const faces = list(doors, () => ({ ...anywhere(), y: OVERHEAD }));
  return { dimensions, colliders, faces, limbs: hasLimbs ? HITBOXES : [], zones, visitors, positionAt };
}
