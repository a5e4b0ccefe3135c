import { Vector2, Vector3 } from 'three';
import { createCrossings, createHit, type Dimensions, type Hit, HitFlags, type Vector } from '../../index.js';
import { flagNames, recordCast } from '../../three/index.js';
import { type Content, element, facts, fill } from '../dom.js';
import { type AnyScope, MAX_PORTALS, type Stage } from './stage.js';

/** A press that moves further than this many pixels is a drag. */
const CLICK_SLACK = 4;

const short = (value: number) => `${Number(value.toFixed(3))}`;

function describe(hit: Hit<Dimensions>, route: string): Content[] {
  const { entity, collider, portal, scope, flags, triangle, portalCount } = hit;
  const vector = ({ x, y, z }: Vector) => [x, y, z].slice(0, scope?.dimensions).map(short).join(', ');
  const face = flags & HitFlags.DepthLimit ? 'Portal limit at' : 'Closed portal';
  return [
    element('h2', {}, entity ? entity.name || 'An unnamed entity' : `${face} ${portal?.id}`),
    facts({
      distance: short(hit.distance),
      [portalCount > 0 ? 'route' : 'scope']: route,
      shape: collider && `${collider.shape.type}${triangle >= 0 ? `, triangle ${triangle}` : ''}`,
      point: vector(hit.pointInScope),
      normal: vector(hit.normalInScope),
      layer: collider && `${collider.layer}`,
      body: entity?.body !== 'none' && entity?.body,
      tag: entity?.tag,
      trigger: collider?.isTrigger && 'yes',
      flags: flagNames(flags).join(', '),
    }),
  ];
}

/** Casts a ray at each click, and tells of it in a panel. In 2D, one click starts the ray and the next aims it. */
export class Casting {
  readonly panel = element('aside', { className: 'panel right', ariaLabel: 'Hit', role: 'status' });
  hitsVolumes = false;
  private readonly hit = createHit<Dimensions>();
  private readonly crossings = createCrossings<Dimensions>(MAX_PORTALS);
  private start: { scope: AnyScope; point: Vector3 } | null = null;

  constructor(private readonly stage: Stage) {
    const pressed = new Vector2();
    stage.canvas.addEventListener('pointerdown', ({ clientX, clientY }) => pressed.set(clientX, clientY));
    stage.canvas.addEventListener('click', (event) => {
      if (pressed.distanceTo(new Vector2(event.clientX, event.clientY)) <= CLICK_SLACK) this.click(event);
    });
    stage.canvas.addEventListener('dblclick', () => this.centerOnHit());
  }

  private click(event: MouseEvent): void {
    const { scope } = this.stage;
    const { ray, reach } = this.stage.rayAt(event);
    const { origin, direction } = ray;
    if (scope.dimensions === 3) {
      this.cast(origin, direction, reach);
    } else if (this.start?.scope !== scope) {
      const point = origin.setZ(0);
      this.start = { scope, point };
      const contact = { point, normal: new Vector3() };
      this.stage.showCast({ legs: [{ scope: scope.id, from: point, to: point }], flags: 0, contact });
      fill(this.panel, ['Click again to aim the ray.']);
    } else if (!origin.setZ(0).equals(this.start.point)) {
      this.cast(this.start.point, origin.sub(this.start.point));
      this.start = null;
    }
  }

  /** Only the first leg is held to `reach`. */
  private cast(origin: Vector3, direction: Vector3, reach = Infinity): void {
    const { hit, crossings, stage } = this;
    const { scope, party, world } = stage;
    const options = { maxPortals: MAX_PORTALS, triggers: this.hitsVolumes, startedInside: 'ignore' } as const;
    const castTo = (distance: number) =>
      world.queries.raycast({ party }, scope, origin, direction, distance, hit, options, crossings);
    castTo(reach);
    const maxDistance = hit.portalCount > 0 ? Infinity : reach;
    const found = castTo(maxDistance);
    // A miss leaves the hit as it was, and a double click must not orbit that.
    if (!found) hit.scope = null;
    const record = recordCast({ scope, origin, direction, maxDistance, found, hit, crossings });
    const route = record.legs.map((leg) => leg.scope).join(' → ');
    stage.showCast(record);
    fill(this.panel, found ? describe(hit, route) : [element('h2', {}, 'Miss'), facts({ route })]);
  }

  /** Orbits what was hit from the same distance, in whichever scope it is. */
  private centerOnHit(): void {
    const { scope, pointInScope, portalCount } = this.hit;
    if (scope?.dimensions !== 3 || this.stage.scope.dimensions !== 3) return;
    const { controls, camera } = this.stage.orbit;
    if (portalCount > 0) {
      this.stage.enter(scope);
      camera.position.copy(this.crossings[portalCount - 1].exitPoint).lerp(pointInScope, 0.01);
    }
    controls.target.copy(pointInScope);
    controls.update();
  }
}
