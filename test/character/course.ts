// A small level and a character to walk it. Places are those of the character's feet.
import { CharacterMover, World } from 'portalcast';
import { expectNear } from '../support/expectations.js';
import { add, along, NO_TURN, ORIGIN, range, rotate, turn, unit, vec, X, Y, Z } from '../support/math.js';
import { box, boxMesh, capsule } from '../support/shapes.js';

export const RADIUS = 0.4;
export const BODY = capsule(RADIUS, 0.5);
/** From the feet to the centre. */
export const WAIST = 0.9;
/** A character keeps a small gap from what it meets. */
export const CLOSE = 0.003;
export const GRAVITY = 9.81 / 60 ** 2;
export const MATERIALS = Object.entries({ boxes: box, meshes: boxMesh });
export const degrees = (angle) => (angle * Math.PI) / 180;
export const expectAt = (walker, feet, tolerance = CLOSE) => expectNear(walker.feet, feet, tolerance);
/** How far above a slope a round foot's lowest point is. */
export const hover = (angle) => RADIUS / Math.cos(degrees(angle)) - RADIUS;
export const onSlope = (angle, x) => vec(x, x * Math.tan(degrees(angle)) + hover(angle), 0);

export class Site {
  constructor(make = box, scope = new World().createScope('site'), frame = { position: ORIGIN, rotation: NO_TURN }) {
    Object.assign(this, { make, scope, frame, world: scope.world });
    this.origin = scope.createEntity(frame);
  }

  /** A block that spans these ranges. */
  block([x0, x1], [y0, y1], [z0, z1] = [-50, 50], options = {}) {
    const position = vec((x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2);
    return this.place(this.make((x1 - x0) / 2, (y1 - y0) / 2, (z1 - z0) / 2), { position, ...options });
  }

  place(shape, options) {
    const entity = this.scope.createEntity({ parent: this.origin, ...options });
    entity.addCollider({ shape });
    return entity;
  }

  floor() {
    this.block([-50, 50], [-1, 0]);
    return this;
  }

  /** A slope that rises toward +x from `foot`, or toward -x for an angle over 90 degrees. */
  ramp(angle, length = 40, foot = ORIGIN) {
    const rotation = turn(Z, degrees(angle));
    const position = add(foot, rotate(rotation, vec(length / 2, angle > 90 ? 0.05 : -0.05, 0)));
    this.place(this.make(length / 2, 0.05, 50), { position, rotation });
    return this;
  }

  /** A slab whose near side passes through the origin. */
  side(outward) {
    const normal = unit(outward);
    const rotation = turn(vec(normal.z, 0, -normal.x), Math.acos(normal.y));
    this.place(this.make(30, 0.05, 30), { position: along(ORIGIN, normal, -0.05), rotation });
    return this;
  }

  /** Stairs that rise toward +x from x = 0, and end in a landing. */
  stairs(count, riser, tread) {
    for (const step of range(count)) this.block([step * tread, 50], [step * riser, (step + 1) * riser]);
    return this;
  }

  /** A character that has not moved yet. */
  spawn(feet, options = {}, entityOptions = {}) {
    const entity = this.scope.createEntity({ body: 'character', position: along(feet, Y, WAIST), ...entityOptions });
    entity.addCollider({ shape: BODY });
    return new Walker(entity, options);
  }

  /** A character of another size, at rest. Read its place from its entity, since `Walker.feet` assumes `BODY`. */
  standShaped(shape, feet, options) {
    const walker = this.spawn(along(feet, Y, shape.radius + shape.halfHeight - WAIST + 0.01), options);
    walker.entity.colliders[0].setShape(shape);
    walker.mover.move(vec(0, -2, 0));
    return walker;
  }

  /** A character that has come to rest on what is below `feet`. */
  stand(feet, options, entityOptions) {
    const walker = this.spawn(along(feet, Y, 0.01), options, entityOptions);
    walker.mover.move(vec(0, -2, 0));
    return walker;
  }
}

/** Drives a mover as a game does: it keeps a vertical speed, and turns its heading with the portals. */
export class Walker {
  rise = 0;
  airTicks = 0;
  links = [];

  constructor(entity, options) {
    this.entity = entity;
    this.mover = new CharacterMover(entity, options);
  }

  get feet() {
    return along(this.entity.position, Y, -WAIST);
  }

  walk(stride, ticks, afterTick = () => {}) {
    const { mover } = this;
    let heading = stride;
    for (let tick = 0; tick < ticks; tick++) {
      this.rise -= GRAVITY;
      const link = mover.move(along(heading, Y, this.rise));
      if (link) this.links.push(link);
      heading = rotate(mover.turn, heading);
      if (mover.grounded) this.rise = 0;
      else this.airTicks++;
      afterTick(this);
    }
    return this;
  }

  /** Walks this far along x, at about `speed` a tick. */
  cover(distance, speed, afterTick) {
    const ticks = Math.ceil(Math.abs(distance) / speed);
    return this.walk(along(ORIGIN, X, distance / ticks), ticks, afterTick);
  }
}
