import { type Collider, createHit, type Dimensions, type Entity, type Scope, type World } from '../../index.js';
import type { Level, LevelFace, LevelPortal } from '../level.js';
import type { EntityInScope } from '../list-entities.js';
import { quote } from '../printable.js';
import type { Report } from '../report.js';
import { compose, fromLevelPose, IDENTITY, toLevelPose } from '../transform.js';
import { switchedTo } from './switched-entities.js';

/** Rays along each side of an opening. An odd number puts one through its centre. */
const RAYS_ACROSS = 9;
/** Rays start this far before a face, since the world ignores a wall that is within 1 mm of one. */
const FLUSH_GAP = 0.002;
/** How far the way must be clear before a face, as a share of its smaller half size, so that pixels work too. */
const CLEARANCE = 0.5;
/** The shares of an opening that, when covered, make an error and a warning. A frame or a step covers less. */
const BLOCKED_SHARE = 2 / 3;
const NARROWED_SHARE = 1 / 6;

/** Finds faces with geometry right before them. `world` holds every scope of the level, but none of its portals. */
export function checkDoorways(level: Level, world: World, entities: readonly EntityInScope[], report: Report): void {
  const isSwitchedOff = switchedTo('off', entities);
  // A character walks away, and a door leaf that a trigger removes is there by design.
  const stays = ({ entity }: Collider) =>
    !selfAndAncestors(entity).some(({ body, scope, name }) => body === 'character' || isSwitchedOff(scope.id, name));

  for (const portal of level.portals) {
    const faces = [{ face: portal.near, side: -1 }, ...portal.links.map(({ far }) => ({ face: far, side: 1 }))];
    for (const { face, side } of faces) {
      const scope = world.scope(face.scope);
      const blockers =
        scope && suits(portal, scope) ? unlessRefused(() => probe(portal, face, side, world, scope, stays)) : [];
      const fixed = blockers.filter(
        (blocker) => blocker && !selfAndAncestors(blocker).some(({ body }) => body === 'rigid'),
      );
      const share = blockers.filter(Boolean).length / blockers.length;
      if (!(share >= NARROWED_SHARE)) continue;

      const names = [...new Set(blockers.flatMap((blocker) => (blocker?.name ? quote(blocker.name) : [])))];
      const culprits = names.slice(0, 3).join(', ') || 'geometry';
      const which = `The ${side < 0 ? 'near' : 'far'} face of the portal ${quote(portal.id)}`;
      report[fixed.length / blockers.length >= BLOCKED_SHARE ? 'error' : 'warn']({
        code: 'blocked-doorway',
        place: face.place,
        scope: face.scope,
        message: `${which} is ${Math.round(100 * share)}% blocked by ${culprits}.`,
        fix: `Clear the way, or put the face on the wall's surface with its +${portal.halfHeight ? 'z' : 'x'} pointing ${side < 0 ? 'into' : 'out of'} the wall.`,
      });
    }
  }
}

/** A 3D opening means nothing in a 2D scope, nor the other way round. Reading the level reports either. */
function suits({ halfHeight }: LevelPortal, { dimensions }: Scope<Dimensions>): boolean {
  return (halfHeight === undefined) === (dimensions === 2);
}

/** The world refuses the rays of a face that it would refuse too. Building the level reports such a face. */
function unlessRefused(cast: () => (Entity | null)[]): (Entity | null)[] {
  try {
    return cast();
  } catch (thrown) {
    if (thrown instanceof RangeError) return [];
    throw thrown;
  }
}

function selfAndAncestors(entity: Entity): Entity[] {
  return entity.parent ? [entity, ...selfAndAncestors(entity.parent)] : [entity];
}

/** Casts a grid of short rays away from a face, on the `side` of it where things come and go. Gives what each hit. */
function probe(
  { halfWidth, halfHeight }: LevelPortal,
  face: LevelFace,
  side: number,
  world: World,
  scope: Scope,
  filter: (collider: Collider) => boolean,
): (Entity | null)[] {
  const pose = fromLevelPose(face);
  // A 2D face is entered along its x and spans its y.
  const pointAt = (frame: typeof pose, across: number, up: number, out: number) => {
    const position = halfHeight === undefined ? [out, across, 0] : [across, up, out];
    return toLevelPose(compose(frame, { ...IDENTITY, position })).position;
  };
  const direction = pointAt({ ...pose, position: IDENTITY.position }, 0, 0, side);
  const reach = CLEARANCE * Math.min(halfWidth, halfHeight ?? halfWidth);
  const spread = (half: number) =>
    Array.from({ length: RAYS_ACROSS }, (_, ray) => half * ((2 * ray + 1) / RAYS_ACROSS - 1));
  const hit = createHit();
  return (halfHeight === undefined ? [0] : spread(halfHeight)).flatMap((up) =>
    spread(halfWidth).map((across) => {
      const origin = pointAt(pose, across, up, side * FLUSH_GAP);
      return world.queries.raycast(null, scope, origin, direction, reach, hit, { filter }) ? hit.entity : null;
    }),
  );
}
