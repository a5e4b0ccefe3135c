import { Group, Plane, type Ray, Raycaster, Sphere, Vector2, Vector3, WebGLRenderer } from 'three';
import type { Dimensions, Party, Scope, Vector, World } from '../../index.js';
import type { FaceFrame } from '../../three/faces.js';
import { type CastRecord, type DebugParts, DebugView, PortalRenderer } from '../../three/index.js';
import { everyFrame } from '../frames.js';
import { Orbit } from './orbit.js';
import { Scenery } from './scenery.js';

export type AnyScope = Scope<Dimensions>;

/** How many portals deep the viewer sees and casts. */
export const MAX_PORTALS = 4;
/** Half the width of the left panel, by which the picture's centre is moved aside. */
const PANEL_SHIFT = 150;
/** In seconds. A slower frame does not fly any further. */
const LONGEST_FRAME = 0.1;
/** The direction from which a scope is first seen. */
const OVERVIEW = new Vector3(0.55, 0.6, -1);

/** The picture: one scope of a world from one party's point of view. It is drawn only after a change. */
export class Stage {
  readonly canvas: HTMLCanvasElement;
  scope: AnyScope;
  party: Party | null = null;
  readonly show: DebugParts = { colliders: true, volumes: true, faces: true, bands: false, casts: true };
  /** Whether colliders are drawn as outlines. */
  xRay = false;
  /** The share of the scope's height that is drawn. */
  cut = 1;
  /** Each is called after a draw. */
  readonly onDrawn: (() => void)[] = [];

  private readonly renderer = new WebGLRenderer({ antialias: true });
  private readonly portals: PortalRenderer;
  private readonly solid = new DebugView({ solid: true });
  private readonly outlines = new DebugView();
  private readonly sceneries = new Map<AnyScope, Scenery>();
  private readonly orbits: Record<Dimensions, Orbit>;
  private isStale = true;

  constructor(readonly world: World) {
    const { renderer } = this;
    this.canvas = renderer.domElement;
    renderer.shadowMap.enabled = true;
    this.portals = new PortalRenderer(renderer, {
      sceneOf: (scope) => this.sceneryOf(scope).scene,
      maxDepth: MAX_PORTALS,
    });
    this.orbits = { 2: new Orbit(this.canvas, 2, this.redraw), 3: new Orbit(this.canvas, 3, this.redraw) };
    Object.assign(this.outlines.show, { colliders: false, volumes: false, faces: false, casts: false });
    [this.scope] = world.scopes;
    this.enter(this.scope);
    addEventListener('resize', this.redraw);
    this.canvas.addEventListener('webglcontextrestored', () => {
      for (const scenery of this.sceneries.values()) scenery.forgetShadows();
      this.redraw();
    });
    everyFrame(LONGEST_FRAME, (seconds) => this.tick(seconds));
  }

  readonly redraw = (): void => {
    this.isStale = true;
  };

  get orbit(): Orbit {
    return this.orbits[this.scope.dimensions];
  }

  /** Shows a scope: all of it, or the ball given. */
  enter(scope: AnyScope, ball = this.sceneryOf(scope).ball, from = OVERVIEW): void {
    if (scope !== this.scope) this.cut = 1;
    this.scope = scope;
    for (const orbit of Object.values(this.orbits)) orbit.controls.enabled = orbit === this.orbit;
    this.orbit.frame(ball, from);
    this.redraw();
  }

  /** Stands before a face. */
  visitFace(scope: AnyScope, { frame, portal }: FaceFrame): void {
    const radius = (scope.dimensions === 2 ? 6 : 2) * Math.max(portal.halfWidth, portal.halfHeight) || 1;
    const from = new Vector3(0.2, 0.12, -1).transformDirection(frame);
    this.enter(scope, new Sphere(new Vector3().setFromMatrixPosition(frame), radius), from);
  }

  visitPoint(scope: AnyScope, point: Vector): void {
    this.enter(scope, new Sphere(new Vector3().copy(point), this.sceneryOf(scope).ball.radius / 4));
  }

  showCast(cast: CastRecord): void {
    this.solid.clearCasts();
    this.solid.addCast(cast);
    this.redraw();
  }

  /** The ray through a pixel, less what lies in the part that is cut away. It is `reach` long, unless it meets a face. */
  rayAt({ clientX, clientY }: MouseEvent): { ray: Ray; reach: number } {
    const caster = new Raycaster();
    const onScreen = new Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
    caster.setFromCamera(onScreen, this.orbit.camera);
    const { ray } = caster;
    const [ceiling] = this.ceilings();
    if (!ceiling) return { ray, reach: Infinity };
    const toCeiling = ray.distanceToPlane(ceiling);
    if (ceiling.distanceToPoint(ray.origin) > 0) return { ray, reach: toCeiling ?? Infinity };
    if (toCeiling === null || ray.direction.y > 0) return { ray, reach: 0 };
    return { ray: ray.recast(toCeiling), reach: Infinity };
  }

  /** The pixel that a point of the scope is drawn at, or `null` if it is behind the eye. */
  pixelOf(point: Vector): Vector2 | null {
    const { camera } = this.orbit;
    const seen = new Vector3().copy(point).applyMatrix4(camera.matrixWorldInverse);
    if (seen.z >= 0) return null;
    seen.applyMatrix4(camera.projectionMatrix);
    return new Vector2(((1 + seen.x) * innerWidth) / 2, ((1 - seen.y) * innerHeight) / 2);
  }

  private ceilings(): Plane[] {
    if (this.cut === 1 || this.scope.dimensions === 2) return [];
    const { min, max } = this.sceneryOf(this.scope).box;
    return [new Plane(new Vector3(0, -1, 0), min.y + this.cut * (max.y - min.y))];
  }

  private sceneryOf(scope: AnyScope): Scenery {
    const known = this.sceneries.get(scope);
    if (known) return known;
    // The bounds are measured from what is drawn.
    Object.assign(this.solid.show, { colliders: true, volumes: true });
    const drawing = new Group().add(this.solid.objectOf(scope), this.outlines.objectOf(scope));
    const scenery = new Scenery(scope, this.world.scopes.indexOf(scope), drawing);
    scenery.scene.onBeforeRender = (_renderer, _scene, camera) => {
      // What is seen through a face is whole, even if it is the scope on show.
      this.renderer.clippingPlanes = camera === this.orbit.camera ? this.ceilings() : [];
      scenery.updateShadows(this.solid.show.colliders, this.renderer.clippingPlanes.length > 0);
    };
    this.sceneries.set(scope, scenery);
    this.updateDrawings();
    return scenery;
  }

  private updateDrawings(): void {
    const { solid, outlines, show, xRay } = this;
    // In the plane, solid shapes would hide each other and the lines on them.
    const isOutlined = xRay || this.scope.dimensions === 2;
    Object.assign(solid.show, show, { colliders: show.colliders && !isOutlined });
    outlines.show.colliders = show.colliders && isOutlined;
    solid.party = this.party;
    solid.update();
    outlines.update();
  }

  private tick(seconds: number): void {
    const { renderer, orbit, scope } = this;
    orbit.fly(seconds);
    if (!this.isStale) return;
    this.isStale = false;
    if (renderer.getPixelRatio() !== devicePixelRatio) renderer.setPixelRatio(devicePixelRatio);
    if (!renderer.getSize(new Vector2()).equals(new Vector2(innerWidth, innerHeight)))
      renderer.setSize(innerWidth, innerHeight);
    const widest = Math.max(...Array.from(this.sceneries.values(), ({ box }) => box.min.distanceTo(box.max) || 1));
    const reach = orbit.controls.target.distanceTo(this.sceneryOf(scope).ball.center) + 50 * widest;
    orbit.fit(innerWidth, innerHeight, PANEL_SHIFT, reach);
    this.updateDrawings();
    this.portals.render(scope, orbit.camera, { party: this.party });
    for (const listener of this.onDrawn) listener();
  }
}
