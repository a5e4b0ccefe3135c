// Checks a query's arguments, runs it and reports. Numbers arrive in fields rather than as arguments: see `Queries`.
import { ProbeKind } from '../geometry/probe.js';
import { HALF_THICKNESS } from '../geometry/shapes.js';
import {
  type Angle,
  type Dimensions,
  invalid,
  MAX_COORDINATE,
  readDirection,
  readRotation,
  readSizes,
  readVector,
  SIZE,
  type VectorIn,
} from '../math/input.js';
import { Quat, type Rotation } from '../math/quat.js';
import { Vec3 } from '../math/vec3.js';
import { requireScope } from '../scene/require-scope.js';
import type { Scene } from '../scene/scene.js';
import type { AnyScope } from '../scene/scope.js';
import { Cast } from './cast.js';
import type { Asker, QueryOptions } from './criteria.js';
import type { Crossing } from './hit.js';
import { overlap } from './overlap.js';
import {
  type AnyHit,
  reportCrossings,
  reportHit,
  reportHits,
  reportMiss,
  requireCrossings,
  requireHit,
  requireHits,
} from './report.js';
import { Search } from './search.js';

type AnyVector = VectorIn<Dimensions>;

const orientation = new Quat();
const otherEnd = new Vec3();

export class Query {
  /** The caller's numbers, unchecked. Anything else that was passed for one is NaN. */
  radius = NaN;
  maxDistance = NaN;
  readonly search: Search;
  readonly caster: Cast;
  private dimensions: Dimensions = 3;

  constructor(private readonly scene: Scene) {
    this.search = new Search(scene);
    this.caster = new Cast(this.search);
  }

  begin(asker: Asker, scope: AnyScope, options: QueryOptions<Dimensions> | undefined): this {
    const { scene, search } = this;
    const { first } = search.legs;
    first.scope = requireScope(scope, scene, 'scope');
    this.dimensions = scope.dimensions;
    search.criteria.read(asker, options);
    first.moment = search.criteria.near;
    search.legs.count = 1;
    search.findings.count = 0;
    if (scene.placement.stale) scene.placement.flush();
    return this;
  }

  ray(origin: AnyVector): this {
    const { probe } = this.search.legs.first;
    readVector(probe.center, origin, this.dimensions, 'origin');
    probe.kind = ProbeKind.Point;
    probe.radius = 0;
    probe.half.clear();
    return this;
  }

  sphere(center: AnyVector): this {
    readVector(this.search.legs.first.probe.center, center, this.dimensions, 'center');
    return this.rounded();
  }

  capsule(point1: AnyVector, point2: AnyVector): this {
    const { probe } = this.search.legs.first;
    const { center, axisY } = probe;
    readVector(center, point1, this.dimensions, 'point1');
    const { x, y, z } = axisY.difference(readVector(otherEnd, point2, this.dimensions, 'point2'), center);
    const length = Math.sqrt(x * x + y * y + z * z);
    center.x += x / 2;
    center.y += y / 2;
    center.z += z / 2;
    axisY.normalize();
    this.rounded();
    probe.half.y = length / 2;
    if (length > 0) probe.kind = ProbeKind.Capsule;
    return this;
  }

  box(center: AnyVector, halfExtents: AnyVector, rotation: Rotation | Angle): this {
    const { probe } = this.search.legs.first;
    const { dimensions } = this;
    readVector(probe.center, center, dimensions, 'center');
    const half = readSizes(probe.half, halfExtents, dimensions, 'halfExtents');
    probe.orient(readRotation(orientation, rotation, dimensions, 'orientation'));
    probe.radius = 0;
    probe.kind = half.x + half.y + half.z > 0 ? ProbeKind.Box : ProbeKind.Point;
    if (dimensions === 2 && probe.kind === ProbeKind.Box) half.z = HALF_THICKNESS / 2;
    return this;
  }

  private rounded(): this {
    const { probe } = this.search.legs.first;
    const { radius } = this;
    if (!(radius >= 0 && radius <= MAX_COORDINATE)) throw invalid('radius', SIZE, radius);
    probe.kind = radius > 0 ? ProbeKind.Sphere : ProbeKind.Point;
    probe.radius = radius;
    probe.half.clear();
    return this;
  }

  private cast(direction: AnyVector, capacity: number): void {
    const { search, maxDistance } = this;
    readDirection(search.legs.first.probe.direction, direction, this.dimensions, 'direction');
    if (!(maxDistance >= 0)) throw invalid('maxDistance', 'a number from 0 to Infinity', maxDistance);
    search.maxDistance = maxDistance;
    search.findings.capacity = capacity;
    search.candidates.walk.ordered = capacity === 1;
    if (capacity > 0) this.caster.run();
  }

  castNearest(direction: AnyVector, hit: AnyHit, crossings?: readonly Crossing<Dimensions>[]): boolean {
    const { search } = this;
    requireHit(hit, 'hit');
    if (crossings !== undefined) requireCrossings(crossings);
    this.cast(direction, 1);
    const found = search.findings.count > 0;
    if (found) reportHit(search, search.findings.at(0), hit);
    else reportMiss(search, this.caster.last, hit);
    if (crossings !== undefined) reportCrossings(found ? search.findings.at(0).leg : this.caster.last, crossings);
    return found;
  }

  castAll(direction: AnyVector, hits: readonly AnyHit[]): number {
    this.cast(direction, requireHits(hits).length);
    const count = reportHits(this.search, hits, false);
    if (count === 0 && hits.length > 0) reportMiss(this.search, this.caster.last, hits[0]);
    return count;
  }

  overlap(hits: readonly AnyHit[]): number {
    const { search } = this;
    if (requireHits(hits).length === 0) return 0;
    search.maxDistance = Infinity;
    search.findings.capacity = hits.length;
    overlap(search);
    return reportHits(search, hits, search.legs.count > 1);
  }
}
