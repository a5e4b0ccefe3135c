import {
  type Fog,
  type FogExp2,
  type Material,
  Matrix4,
  MeshBasicMaterial,
  PlaneGeometry,
  type Scene,
  type WebGLRenderer,
} from 'three';
import type { Dimensions, Party, Scope, Vector } from '../../index.js';
import { requireObject } from '../../math/checks.js';
import { requireScope } from '../require-scope.js';
import { Destination } from './destination.js';
import { follow } from './follow.js';
import { LevelOfView } from './level-of-view.js';
import { BEFORE_WALL, type Pane } from './pane.js';
import { requireCamera, type ViewCamera } from './viewpoint.js';

type AnyScope = Scope<Dimensions>;

/** How to make a portal renderer. All but `sceneOf` can be set later. */
export interface PortalRendererOptions {
  /** The scene that shows a scope. A face that leads to a scope with none is drawn as closed. */
  readonly sceneOf: (scope: Scope) => Scene | null | undefined;
  /** How many faces deep one can see. Default 2. */
  readonly maxDepth?: number;
  /** How many faces are seen through in one frame, the nearest first. Each costs a draw of a scene. Default 12. */
  readonly maxViews?: number;
  /** For faces that are closed, or past those limits. `null` draws nothing there. Default: a dark panel. */
  readonly closedMaterial?: Material | null;
}

/** Who looks. */
export interface ViewOptions {
  /** Picks each portal's link. */
  readonly party?: Party | null;
  /**
   * A point that is known to be in the scope, such as the player's position. If an open face lies between it and the
   * camera, the frame is drawn from the other side of that face.
   */
  readonly anchor?: Vector;
}

const NO_OPTIONS: ViewOptions = {};
const pose = new Matrix4();
const lensPose = new Matrix4();

const isSeenThrough = ({ exit }: Pane) => exit !== null;

function requireCount(value: number, name: string, most: number): number {
  if (Number.isInteger(value) && value >= 0 && value <= most) return value;
  throw new RangeError(`${name} must be a whole number from 0 to ${most}, but is ${value}`);
}

function isSameFog(a: Scene['fog'], b: Scene['fog']): boolean {
  if (a === null || b === null || !a.color.equals(b.color)) return false;
  const isSameRange = (a as Fog).near === (b as Fog).near && (a as Fog).far === (b as Fog).far;
  return isSameRange && (a as FogExp2).density === (b as FogExp2).density;
}

/**
 * Draws a scope, and through each open face the scope beyond. Each scope has a scene of its own, in its coordinates.
 * @example
 * const portals = new PortalRenderer(renderer, { sceneOf: (scope) => scenes.get(scope.id) });
 * portals.render(player.scope, camera, { party: player.party, anchor: player.position });
 */
export class PortalRenderer {
  /** How many faces deep one can see, 0 to 32. */
  maxDepth: number;
  /** How many faces are seen through in one frame, 0 to 256. */
  maxViews: number;
  /** For faces that are not seen through. */
  closedMaterial: Material | null;

  private readonly sceneOf: (scope: AnyScope) => Scene | null | undefined;
  private readonly hasScene = (scope: AnyScope) => Boolean(this.sceneOf(scope));
  /** It faces the side that things go in from. */
  private readonly square = new PlaneGeometry(2, 2).rotateY(Math.PI);
  private readonly darkPanel = new MeshBasicMaterial({ color: 0x1b2130, ...BEFORE_WALL });
  private readonly levels: LevelOfView[] = [];
  private readonly destination: Destination;
  private party: Party | null = null;
  private views = 0;
  private shadowsAreDue = false;

  constructor(
    private readonly renderer: WebGLRenderer,
    { sceneOf, maxDepth = 2, maxViews = 12, closedMaterial }: PortalRendererOptions,
  ) {
    if (!renderer?.capabilities) throw new TypeError('renderer must be a WebGLRenderer');
    if (renderer.capabilities.reversedDepthBuffer) throw new RangeError('renderer must not have reversedDepthBuffer');
    if (typeof sceneOf !== 'function')
      throw new TypeError('sceneOf must be a function that gives the scene of a scope');
    this.sceneOf = sceneOf as PortalRenderer['sceneOf'];
    this.destination = new Destination(renderer);
    this.maxDepth = maxDepth;
    this.maxViews = maxViews;
    this.closedMaterial = closedMaterial === undefined ? this.darkPanel : closedMaterial;
    this.checkLimits();
  }

  /** How many faces the latest frame saw through. */
  get viewCount(): number {
    return this.views;
  }

  /** Draws a frame in place of `renderer.render`. The camera is in the coordinates of `scope`. */
  render<D extends Dimensions>(scope: Scope<D>, camera: ViewCamera, options = NO_OPTIONS): void {
    requireScope(scope);
    requireCamera(camera);
    const { party = null, anchor } = requireObject(options, 'options');
    const { renderer, destination } = this;
    this.checkLimits();
    camera.updateWorldMatrix(true, false);
    // This is not `matrixWorld`, whose scale three.js leaves out of the view.
    pose.copy(lensPose.copy(camera.matrixWorldInverse).invert());
    const start = anchor && scope.dimensions === 3 ? follow(scope, anchor, pose, party, this.hasScene) : scope;
    const scene = this.sceneOf(start);
    if (!scene) throw new RangeError(`scope "${start.id}" has no scene`);
    const { viewpoint, panes } = this.levelAt(0);
    viewpoint.place(camera, pose);
    viewpoint.window.min.setScalar(-1);
    viewpoint.window.max.setScalar(1);

    const { autoClear, autoClearColor, autoClearDepth, autoClearStencil } = renderer;
    this.party = party;
    this.views = 0;
    this.shadowsAreDue = renderer.shadowMap.needsUpdate;
    renderer.autoClear = renderer.autoClearColor = renderer.autoClearDepth = renderer.autoClearStencil = true;
    try {
      destination.hold();
      this.draw(start, scene, camera, 0, null);
      // The renderer tells of its output buffer only while it draws, so the first frame with one is drawn twice.
      const pane = this.views > 0 && renderer.getRenderTarget() === null ? panes.find(isSeenThrough) : undefined;
      if (pane && pane.drawnInto !== destination.outputBuffer) {
        destination.outputBuffer = pane.drawnInto;
        destination.hold();
        this.views = 0;
        this.draw(start, scene, camera, 0, null);
      }
    } finally {
      destination.release();
      Object.assign(renderer, { autoClear, autoClearColor, autoClearDepth, autoClearStencil });
    }
  }

  /** Frees its textures, shaders and geometry. */
  dispose(): void {
    for (const { panes } of this.levels.splice(0)) for (const pane of panes) pane.dispose();
    this.square.dispose();
    this.darkPanel.dispose();
  }

  /** Takes the pictures for the faces in sight, and then draws the scene: into `into`, or else for the game. */
  private draw(scope: AnyScope, scene: Scene, lens: ViewCamera, depth: number, into: Pane | null): void {
    const { renderer } = this;
    const level = this.levelAt(depth);
    const { panes, viewpoint, group } = level;
    level.findFaces(scope, this.party, depth === 0);
    // These faces take their share of the views before any that are deeper.
    for (let i = 0; i < level.count; i++) {
      const { exit } = panes[i];
      if (exit && depth < this.maxDepth && this.views < this.maxViews && this.hasScene(exit.scope)) this.views++;
      else panes[i].exit = null;
    }
    for (let i = 0; i < level.count; i++) {
      const pane = panes[i];
      const { exit } = pane;
      const farScene = exit && this.sceneOf(exit.scope);
      if (exit && farScene) {
        const beyond = this.levelAt(depth + 1).viewpoint;
        beyond.lookThrough(lens, viewpoint, pane.face, exit.frame);
        beyond.window.copy(pane.window);
        this.draw(exit.scope, farScene, lens, depth + 1, pane);
        // The far scene's fog counts from the eye, so the same fog here would count twice.
        pane.uniforms.isVeiled.value = !isSameFog(scene.fog, farScene.fog);
      }
      pane.show(this.destination, viewpoint, Boolean(farScene), this.closedMaterial);
    }

    // A draw clears this flag, which is meant for every scene of the frame.
    renderer.shadowMap.needsUpdate = this.shadowsAreDue;
    scene.add(group);
    try {
      if (into) into.picture.take(this.destination, scene, viewpoint);
      else renderer.render(scene, pose.equals(lensPose) ? lens : viewpoint.camera);
    } finally {
      scene.remove(group);
    }
  }

  private levelAt(depth: number): LevelOfView {
    this.levels[depth] ??= new LevelOfView(this.square);
    return this.levels[depth];
  }

  private checkLimits(): void {
    requireCount(this.maxDepth, 'maxDepth', 32);
    requireCount(this.maxViews, 'maxViews', 256);
  }
}
