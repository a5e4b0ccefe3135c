// Checks a query's arguments, runs it and reports. Numbers arrive in fields rather than as arguments: see `Queries`.
import { ProbeKind } from '../geometry/probe.js';
import { HALF_THICKNESS } from '../geometry/shapes.js';
import { invalid, MAX_COORDINATE, SIZE } from '../math/checks.js';
import {
  type Angle,
  type Dimensions,
  readDirection,
  readRotation,
  readSizes,
  readVector,
  type VectorIn,
} from '../math/input.js';
import { Quat, type Rotation } from '../math/quat.js';
import { Vec3 } from '../math/vec3.js';
import { requireScope } from '../scene/require-scope.js';
import type { Scene } from '../scene/scene.js';
import type { AnyScope } from '../scene/scope.js';
import { Seek } from '../spatial/walk.js';
import { Cast } from './cast.js';
import type { Asker, QueryOptions } from './criteria.js';
import { overlap } from './overlap.js';
import {
  type AnyCrossing,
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

const turn = new Quat();
const otherEnd = new Vec3();

export const enum Ask {
  Raycast,
  RaycastAll,
  SweepSphere,
  SweepCapsule,
  SweepBox,
  OverlapSphere,
  OverlapCapsule,
  OverlapBox,
}

export class Query {
  /** The caller's numbers, unchecked. Anything else that was passed for one is NaN. */
  radius = NaN;
  maxDistance = NaN;
  /** Makes every cast fill a buffer, as `raycastAll` does, for a filter in another process to choose from. */
  castsForAll = false;
  readonly search: Search;
  readonly caster: Cast;
  private dimensions: Dimensions = 3;

  constructor(private readonly scene: Scene) {
    this.search = new Search(scene);
    this.caster = new Cast(this.search);
  }

  /**
   * Answers any of the eight queries, with how many hits it wrote. It is one long function so that V8 never inlines it:
   * callers then stay small enough to be inlined themselves, and the numbers that they return are not boxed.
   */
  answer(
    ask: Ask,
    asker: Asker,
    scope: AnyScope,
    point: AnyVector,
    second: AnyVector,
    orientation: Rotation | Angle | null,
    direction: AnyVector,
    results: AnyHit | readonly AnyHit[],
    options: QueryOptions<Dimensions> | undefined,
    crossings?: readonly AnyCrossing[],
  ): number {
    const { search, caster } = this;
    const { findings } = search;
    this.begin(asker, scope, options);
    if (ask <= Ask.RaycastAll) this.ray(point);
    else if (ask === Ask.SweepSphere || ask === Ask.OverlapSphere) this.sphere(point);
    else if (ask === Ask.SweepCapsule || ask === Ask.OverlapCapsule) this.capsule(point, second);
    else {
      const { probe } = search.legs.first;
      const { dimensions } = this;
      readVector(probe.center, point, dimensions, 'center');
      const half = readSizes(probe.half, second, dimensions, 'halfExtents');
      probe.orient(readRotation(turn, orientation as Rotation | Angle, dimensions, 'orientation'));
      probe.radius = 0;
      probe.kind = half.x + half.y + half.z > 0 ? ProbeKind.Box : ProbeKind.Point;
      if (dimensions === 2 && probe.kind === ProbeKind.Box) half.z = HALF_THICKNESS / 2;
    }

    if (ask >= Ask.OverlapSphere) {
      const hits = requireHits(results as readonly AnyHit[]);
      if (hits.length === 0) return 0;
      search.maxDistance = 1 / 0;
      findings.capacity = hits.length;
      overlap(search);
      return reportHits(search, hits, search.legs.count > 1);
    }
    if (ask === Ask.RaycastAll || this.castsForAll) {
      const hits = requireHits(results as readonly AnyHit[]);
      this.cast(direction, hits.length);
      if (findings.count > 0) return reportHits(search, hits, false);
      if (hits.length > 0) reportMiss(search, caster.last, hits[0]);
      return 0;
    }
    requireHit(results as AnyHit, 'hit');
    if (crossings !== undefined) requireCrossings(crossings);
    const found = this.castNearest(direction, results as AnyHit);
    if (crossings !== undefined) reportCrossings(found ? findings.at(0).leg : caster.last, crossings);
    return found ? 1 : 0;
  }

  begin(asker: Asker, scope: AnyScope, options: QueryOptions<Dimensions> | undefined): this {
    const { scene, search } = this;
    const { criteria } = search;
    this.dimensions = requireScope(scope, scene, 'scope').dimensions;
    criteria.read(asker, options);
    search.legs.first.enter(scope, criteria.near, criteria);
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
    search.seek = capacity === 1 ? Seek.Along : Seek.AllAlong;
    if (capacity > 0) this.caster.run();
  }

  castNearest(direction: AnyVector, hit: AnyHit): boolean {
    const { search } = this;
    this.cast(direction, 1);
    const found = search.findings.count > 0;
    if (found) reportHit(search, search.findings.at(0), hit);
    else reportMiss(search, this.caster.last, hit);
    return found;
  }
}
