import { type Box3, Color, DirectionalLight, HemisphereLight, type Object3D, Scene, type Sphere } from 'three';
import type { Dimensions, Scope } from '../../index.js';
import { measureExtent } from './extent.js';

/** Scopes take these skies in turn, so that one seen through a face stands out. */
const SKIES = ['#18202f', '#33222c', '#182c2b', '#2c2a1a', '#241f38'];
const TINTS = ['#f2f6ff', '#ffd2b0', '#c2ffe2', '#fff0a8', '#dcc8ff'];
const SHADOW_PIXELS = 2048;
/** The gap between 32-bit floats, as a share of their size. */
const FLOAT_STEP = 2 ** -23;

/** A lit scene for one scope. */
export class Scenery {
  readonly scene = new Scene();
  readonly box: Box3;
  readonly ball: Sphere;
  private readonly sun: DirectionalLight;
  /** Whether solids were shown when the shadows were drawn, if they have been. */
  private shadowsOfSolids: boolean | null = null;

  constructor(scope: Scope<Dimensions>, index: number, drawing: Object3D) {
    const { scene } = this;
    const { box, ball } = measureExtent(scope, drawing);
    this.box = box;
    this.ball = ball;

    const tint = TINTS[index % TINTS.length];
    const isFlat = scope.dimensions === 2;
    const sun = new DirectionalLight(tint, isFlat ? 0 : 2.3);
    sun.position.set(-0.3, 0.7, -0.62).setLength(ball.radius).add(ball.center);
    sun.target.position.copy(ball.center);
    const reach = ball.radius;
    // three.js looks shadows up by 32-bit positions in the scene, which must be finer than a shadow's pixels.
    sun.castShadow = !isFlat && FLOAT_STEP * ball.center.length() < reach / SHADOW_PIXELS;
    Object.assign(sun.shadow.camera, {
      left: -reach,
      right: reach,
      bottom: -reach,
      top: reach,
      near: 0,
      far: 2 * reach,
    });
    sun.shadow.mapSize.setScalar(SHADOW_PIXELS);
    sun.shadow.normalBias = (4 * reach) / SHADOW_PIXELS;
    sun.shadow.bias = -2 / SHADOW_PIXELS;
    // Nothing moves here, so shadows are drawn only when asked for.
    sun.shadow.autoUpdate = false;
    this.sun = sun;
    // This one casts no shadow, and so tells the walls of a closed room apart.
    const fill = new DirectionalLight(tint, 0.6);
    fill.position.set(0.6, 0.1, 0.8);
    scene.background = new Color(SKIES[index % SKIES.length]);
    scene.add(drawing, sun, sun.target, fill, new HemisphereLight(tint, '#4a4f66', 1.1));
  }

  /** Call before drawing it. What is cut away would still cast shadows, so a cut scene has none. */
  updateShadows(showsSolids: boolean, isCut: boolean): void {
    const { shadow } = this.sun;
    shadow.needsUpdate ||= this.shadowsOfSolids !== showsSolids;
    shadow.intensity = isCut ? 0 : 0.75;
    this.shadowsOfSolids = showsSolids;
  }

  forgetShadows(): void {
    this.shadowsOfSolids = null;
  }
}
