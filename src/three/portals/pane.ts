import {
  AlwaysDepth,
  Box2,
  type BufferGeometry,
  DoubleSide,
  type Material,
  Matrix4,
  Mesh,
  NoBlending,
  type Object3D,
  ShaderMaterial,
  UniformsLib,
  UniformsUtils,
  Vector2,
  Vector3,
  type WebGLRenderTarget,
} from 'three';
import type { Exit, FaceFrame } from '../faces.js';
import type { Destination } from './destination.js';
import { CUT_SHADER, OPENING_SHADER } from './face-shaders.js';
import { Picture } from './picture.js';
import { isPerspective, type Viewpoint, WALL_GAP } from './viewpoint.js';

/** A far face is drawn at least this share of its distance before its wall, since depth is coarser there. */
const DEPTH_MARGIN = 1e-4;
/** A face stays before a wall whose triangles reach this far (metres) from it. */
const WALL_REACH = 100;
/** The cut reaches a little past the near plane, to cover rounding. */
const CUT_OVERLAP = 1.01;

/** Keeps a face in front of its wall at any angle. The corners of each may be rounded by a 16th of a pixel. */
export const BEFORE_WALL = { polygonOffset: true, polygonOffsetFactor: -1 / 8, polygonOffsetUnits: -4 };

const matrix = new Matrix4();
const size = new Vector3();

/** Draws one face in one view. Panes are pooled, so each is given another face from frame to frame. */
export class Pane {
  face: FaceFrame = null as never;
  exit: Exit | null = null;
  /** How far the eye is before the face. */
  clearance = NaN;
  distanceSquared = NaN;
  /** Whether the near plane may cut the face. */
  isCut = false;
  /** The render target that it was last drawn into. */
  drawnInto: WebGLRenderTarget | null = null;
  /** The part of the screen that the face covers. */
  readonly window = new Box2();
  readonly picture = new Picture();
  readonly uniforms = {
    ...this.picture.uniforms,
    isVeiled: { value: false },
    shrink: { value: 1 },
    screenToFace: { value: new Matrix4() },
    eye: { value: new Vector3() },
    halfSize: { value: new Vector2() },
    forward: { value: new Vector3() },
    reach: { value: 1 },
  };
  readonly surface: Mesh<BufferGeometry, Material>;
  private readonly cut: Mesh<BufferGeometry, Material>;
  private readonly opening: ShaderMaterial;

  constructor(square: BufferGeometry, parent: Object3D) {
    const uniforms = { ...UniformsUtils.clone(UniformsLib.fog), ...this.uniforms };
    const shared = { uniforms, blending: NoBlending, toneMapped: false, clipping: true };
    this.opening = new ShaderMaterial({ ...OPENING_SHADER, ...shared, ...BEFORE_WALL, fog: true });
    this.surface = new Mesh(square, this.opening);
    this.cut = new Mesh(
      square,
      new ShaderMaterial({ ...CUT_SHADER, ...shared, depthFunc: AlwaysDepth, side: DoubleSide }),
    );
    for (const mesh of [this.surface, this.cut]) {
      mesh.matrixAutoUpdate = mesh.matrixWorldAutoUpdate = mesh.frustumCulled = false;
      mesh.layers.enableAll();
      mesh.material.allowOverride = false;
      mesh.onBeforeRender = (renderer) => {
        this.drawnInto = renderer.getRenderTarget();
        this.picture.alignWith(renderer);
      };
      parent.add(mesh);
    }
    this.hide();
  }

  hide(): void {
    this.surface.visible = this.cut.visible = false;
  }

  /** Shows the picture in the face, or else `closed`, if there is such a material. */
  show(destination: Destination, from: Viewpoint, isOpen: boolean, closed: Material | null): void {
    const material = isOpen ? this.opening : closed;
    if (material === null) return;
    const { frame, inverse, portal } = this.face;
    const { clearance, surface, uniforms } = this;
    const { camera } = from;
    surface.visible = true;
    surface.material = material;

    // Shrinking the face toward the eye lifts it off its wall, and leaves its outline on the screen as it is.
    const lift = Math.max(WALL_GAP, DEPTH_MARGIN * clearance, this.wallError(destination, from));
    const shrink = isPerspective(camera) ? Math.max(0.5, 1 - lift / clearance) : 1;
    const eye = uniforms.eye.value.copy(from.eye).applyMatrix4(inverse);
    if (isPerspective(camera)) eye.z = -clearance;
    if (shrink < 1) matrix.makeTranslation(size.copy(eye).multiplyScalar(1 - shrink));
    else matrix.makeTranslation(0, 0, -lift);
    size.set(shrink * portal.halfWidth, shrink * portal.halfHeight, 1);
    surface.matrixWorld.multiplyMatrices(frame, matrix.scale(size));
    uniforms.shrink.value = shrink;

    this.cut.visible = isOpen && this.isCut;
    if (!this.cut.visible) return;
    this.cut.matrixWorld.copy(frame);
    matrix.multiplyMatrices(inverse, camera.matrixWorld).setPosition(0, 0, 0);
    uniforms.screenToFace.value.multiplyMatrices(matrix, camera.projectionMatrixInverse);
    uniforms.halfSize.value.set(portal.halfWidth, portal.halfHeight);
    uniforms.forward.value.setFromMatrixColumn(matrix, 2).negate();
    uniforms.reach.value = CUT_OVERLAP * (isPerspective(camera) ? 1 / shrink : lift);
  }

  dispose(): void {
    this.opening.dispose();
    this.cut.material.dispose();
    this.picture.dispose();
  }

  /**
   * How far before its true place the wall may be drawn. Rounding on the screen moves a corner across the view in
   * proportion to its depth, and software renderers do that before they clip, so far corners tilt the part in sight.
   */
  private wallError({ subpixel, viewport }: Destination, { camera }: Viewpoint): number {
    if (!isPerspective(camera)) return 0;
    const { z } = size.setFromMatrixColumn(camera.matrixWorld, 2).transformDirection(this.face.inverse);
    const slant = Math.sqrt(Math.max(0, 1 - z * z));
    const depth = WALL_REACH * slant + 2 * Math.sqrt(this.distanceSquared);
    const halfStep = subpixel / Math.abs(viewport.w * camera.projectionMatrix.elements[5]);
    return Math.SQRT2 * halfStep * depth * slant;
  }
}
