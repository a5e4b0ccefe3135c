// The random values of one soak world: flat or solid, of one size, and either loose or on a grid of exact contacts.
import { eachAxis, NO_TURN, ORIGIN, range, times, turn, vec, X, Y, Z } from '../support/math.js';
import { at, boxProbe, capsuleProbe, RAY, sphereProbe } from '../support/probes.js';
import { Random } from '../support/random.js';
import { box, boxHull, boxMesh, capsule, cylinder, gridMesh, hull, mesh, quadMesh, sphere } from '../support/shapes.js';

/** Metres to a unit. Powers of two keep the grid exact. */
const SCALES = [1 / 64, 1 / 8, 1, 1, 32, 1024];
const REMOTENESS = [0, 0, 2 ** 13, 2 ** 20];
/** The widths (metres) of slivers. */
const HAIRS = [1e-6, 1e-4, 1e-3];

export class Dice extends Random {
  isFlat = this.chance(0.25);
  isOnGrid = this.chance(0.5);
  scale = this.pick(SCALES);
  origin = times(vec(1, -0.5, this.isFlat ? 0 : 0.75), this.pick(REMOTENESS));

  point(reach) {
    const { x, y, z } = super.point(reach);
    const place = (value) => this.scale * (this.isOnGrid ? Math.round(2 * value) / 2 : value);
    return vec(place(x), place(y), this.isFlat ? 0 : place(z));
  }

  /** Of any length, and on a grid mostly along an axis or a diagonal. */
  direction() {
    const part = () => (this.isOnGrid ? this.pick([-1, 0, 0, 1]) : this.between(-1, 1));
    const direction = vec(part(), part(), this.isFlat ? 0 : part());
    return direction.x || direction.y || direction.z ? direction : this.direction();
  }

  #turn(quarters, radians) {
    if (!this.isOnGrid) return turn(this.isFlat ? Z : this.direction(), this.between(0, radians));
    return this.chance(0.6)
      ? NO_TURN
      : turn(this.isFlat ? Z : this.pick([X, Y, Z]), (this.pick(quarters) * Math.PI) / 2);
  }

  rotation() {
    return this.#turn([1, 2, 3, 5], 4 * Math.PI);
  }

  twist() {
    return this.#turn([1, -1], 2);
  }

  fullSize() {
    return this.scale * (this.isOnGrid ? this.pick([0.5, 0.5, 1, 1.5]) : this.between(0.2, 1.4));
  }

  /** Now and then nothing, or a hair. */
  size() {
    if (this.chance(0.85)) return this.fullSize();
    return this.chance(0.5) ? 0 : this.pick(HAIRS);
  }

  probe(kind) {
    // Small things are cast through large worlds too.
    const shrink = this.scale > 1 && this.chance(0.4) ? 1 / this.scale : 1;
    const size = () =>
      this.chance(0.04)
        ? 0
        : this.chance(0.03)
          ? this.pick(HAIRS)
          : (this.fullSize() * shrink) / (this.isOnGrid ? 1 : 2);
    if (kind === 'ray') return RAY;
    if (kind === 'sphere') return sphereProbe(size());
    const shape = kind === 'box' ? boxProbe(size(), size(), this.isFlat ? 0 : size()) : capsuleProbe(size(), size());
    return at(shape, ORIGIN, this.rotation());
  }

  /** A shape that is centred on its origin, as a probe is. */
  primitive() {
    const [a, b, c] = range(3).map(() => this.size());
    const flat = [
      { type: 'circle', radius: a },
      { type: 'rectangle', halfWidth: a, halfHeight: b },
    ];
    return this.pick([capsule(a, b), ...(this.isFlat ? flat : [sphere(a), box(a, b, c)])]);
  }

  #polygon() {
    const spokes = [vec(1, 0), vec(1, 1), vec(0, 1), vec(-1, 1), vec(-1, 0), vec(-1, -1), vec(0, -1), vec(1, -1)];
    const points = spokes
      .filter((_, index) => index % 2 === 0 || this.chance(0.5))
      .map((spoke) => times(spoke, this.size() || this.scale));
    if (this.chance(0.2)) points.push(points[0]);
    return { type: 'polygon', points: this.chance(0.5) ? points : points.reverse() };
  }

  #sliver() {
    const half = 4 * this.fullSize();
    return [vec(-half), vec(half), vec(this.pick([-1, 0, 0.3]) * half, this.pick(HAIRS))];
  }

  #model() {
    const cloud = (count) => range(count).map(() => this.point(1.2));
    return this.pick([
      () => hull(cloud(1 + this.below(7))),
      () => hull(cloud(5).map(({ x, y }) => vec(x, y))),
      () => hull([...this.#sliver(), vec(0, 0, this.size())]),
      () => boxHull(this.size(), this.size(), this.size()),
      () =>
        mesh(
          cloud(5),
          range(12).map(() => this.below(5)),
        ),
      () => mesh(this.#sliver()),
      () => quadMesh(2 * this.fullSize()),
      () => gridMesh(2, 2 * this.scale, () => (this.chance(0.7) ? 0 : this.fullSize())),
      () => boxMesh(this.size(), this.size(), this.size()),
    ])();
  }

  /** The shape and scale of a collider. */
  target() {
    if (this.chance(0.5)) return { shape: this.primitive() };
    if (this.isFlat) return { shape: this.#polygon() };
    if (this.chance(0.2)) return { shape: cylinder(this.size(), this.size()) };
    const scale = this.chance(0.3) ? eachAxis(() => this.pick([1, -1, 0.5, -0.25])) : undefined;
    return { shape: this.#model(), scale };
  }
}
