import {
  Box2,
  type Camera,
  Matrix4,
  OrthographicCamera,
  PerspectiveCamera,
  Plane,
  Vector2,
  Vector3,
  Vector4,
} from 'three';
import { invalid } from '../../math/checks.js';
import type { FaceFrame } from '../faces.js';

/** The cameras that portals can be seen with. */
export type ViewCamera = PerspectiveCamera | OrthographicCamera;

/** The world takes a wall within 1 mm of a face for the face's own. Drawing keeps this far (metres) clear of a face. */
export const WALL_GAP = 0.002;
/** An oblique near plane that is closer to the eye than this (metres) leaves no depth precision. */
const NEAREST_PLANE = 0.004;
/** A point this little (metres) behind a face is on its plane. */
export const ON_PLANE = 1e-6;
/** Corners are cut off at this clip-space w, just in front of the eye. */
const FRONT = 1e-9;

const CORNER_X = [-1, 1, 1, -1];
const CORNER_Y = [-1, -1, 1, 1];
const PAST_WALL = new Matrix4().makeTranslation(0, 0, WALL_GAP);

const matrix = new Matrix4();
const plane = new Plane();
const corners = CORNER_X.map(() => new Vector4());
const cut = new Vector4();
const onScreen = new Vector2();
const local = new Vector3();

export const isPerspective = (camera: Camera) => (camera as PerspectiveCamera).isPerspectiveCamera === true;

export function requireCamera(camera: ViewCamera): void {
  if (camera && (isPerspective(camera) || (camera as OrthographicCamera).isOrthographicCamera)) return;
  throw invalid('camera', 'a PerspectiveCamera or an OrthographicCamera', camera);
}

/** A stand-in for the game's camera in some scope, and the part of the screen that it fills. */
export class Viewpoint {
  camera: ViewCamera;
  readonly eye = new Vector3();
  /** In normalised device coordinates. */
  readonly window = new Box2();
  private readonly perspective = new PerspectiveCamera();
  private readonly orthographic = new OrthographicCamera();

  constructor() {
    this.camera = this.perspective;
    // A pose may be sheared, which three.js would lose in making the matrices anew.
    for (const camera of [this.perspective, this.orthographic])
      camera.matrixAutoUpdate = camera.matrixWorldAutoUpdate = false;
  }

  /** Takes the lens of a camera, and this pose. */
  place(lens: ViewCamera, pose: Matrix4): void {
    const camera = isPerspective(lens) ? this.perspective : this.orthographic;
    this.camera = camera;
    camera.near = lens.near;
    camera.far = lens.far;
    camera.zoom = lens.zoom;
    camera.layers.mask = lens.layers.mask;
    camera.projectionMatrix.copy(lens.projectionMatrix);
    camera.projectionMatrixInverse.copy(lens.projectionMatrixInverse);
    pose.decompose(camera.position, camera.quaternion, camera.scale);
    camera.matrix.copy(pose);
    camera.matrixWorld.copy(pose);
    camera.matrixWorldInverse.copy(pose).invert();
    this.eye.copy(camera.position);
  }

  /**
   * Stands where `from` would if the face led straight on into `exit`, and clips away all before the exit. It is put a
   * hair further on than that, so that a wall on the exit is clipped too and yet the floors meet with no gap.
   */
  lookThrough(lens: ViewCamera, from: Viewpoint, face: FaceFrame, exit: Matrix4): void {
    matrix.multiplyMatrices(face.inverse, from.camera.matrixWorld);
    const depth = matrix.elements[14];
    this.place(lens, matrix.premultiply(PAST_WALL).premultiply(exit));
    plane.normal.set(0, 0, 1);
    plane.constant = -WALL_GAP - (isPerspective(lens) ? Math.max(0, depth + NEAREST_PLANE) : 0);
    this.clipTo(plane.applyMatrix4(matrix.multiplyMatrices(this.camera.matrixWorldInverse, exit)));
  }

  /** How far the eye is before a face. It is negative if the face is seen from behind, where it is not there. */
  clearance(face: FaceFrame): number {
    const distance = -local.copy(this.eye).applyMatrix4(face.inverse).z;
    if (isPerspective(this.camera)) return distance < -ON_PLANE ? distance : Math.max(0, distance);
    const backward = local.setFromMatrixColumn(this.camera.matrixWorld, 2).transformDirection(face.inverse);
    return backward.z < 0 ? Math.abs(distance) : -1;
  }

  distanceSquaredTo({ frame }: FaceFrame): number {
    return local.setFromMatrixPosition(frame).distanceToSquared(this.eye);
  }

  /** Whether the near plane can cut a face, or lie beyond it. */
  isAt(face: FaceFrame): boolean {
    if (!isPerspective(this.camera)) return this.isLevelWith(face);
    const { inverse, portal } = face;
    let reach = 0;
    for (let i = 0; i < 4; i++)
      reach = Math.max(reach, 2 * local.set(CORNER_X[i], CORNER_Y[i], -1).unproject(this.camera).distanceTo(this.eye));
    const { x, y, z } = local.copy(this.eye).applyMatrix4(inverse);
    return -z < reach && Math.abs(x) < portal.halfWidth + reach && Math.abs(y) < portal.halfHeight + reach;
  }

  /** Writes the part of its window that a face covers, and says whether there is any. */
  frame({ frame, portal }: FaceFrame, out: Box2): boolean {
    const { projectionMatrix, matrixWorldInverse } = this.camera;
    matrix.multiplyMatrices(projectionMatrix, matrixWorldInverse).multiply(frame);
    let tooNear = 0;
    let tooFar = 0;
    for (let i = 0; i < 4; i++) {
      const corner = corners[i].set(CORNER_X[i] * portal.halfWidth, CORNER_Y[i] * portal.halfHeight, 0, 1);
      corner.applyMatrix4(matrix);
      if (corner.z < -corner.w) tooNear++;
      if (corner.z > corner.w) tooFar++;
    }
    if (tooNear === 4 || tooFar === 4) return false;
    out.makeEmpty();
    for (let i = 0; i < 4; i++) {
      const a = corners[i];
      const b = corners[(i + 1) % 4];
      if (a.w > FRONT) out.expandByPoint(onScreen.set(a.x / a.w, a.y / a.w));
      if (a.w > FRONT === b.w > FRONT) continue;
      cut.lerpVectors(a, b, (FRONT - a.w) / (b.w - a.w));
      out.expandByPoint(onScreen.set(cut.x / FRONT, cut.y / FRONT));
    }
    return !out.intersect(this.window).isEmpty();
  }

  /** Whether some of a face lies between an orthographic camera and its near plane, which may be behind it. */
  private isLevelWith({ frame, portal }: FaceFrame): boolean {
    const { near, matrixWorldInverse } = this.camera;
    const m = matrix.multiplyMatrices(matrixWorldInverse, frame).elements;
    const depth = -m[14];
    const spread = Math.abs(m[2]) * portal.halfWidth + Math.abs(m[6]) * portal.halfHeight;
    // The face is drawn a little before its wall.
    return depth - spread - 2 * WALL_GAP < near && depth + spread >= Math.min(0, near) - ON_PLANE;
  }

  /** Makes a view-space plane the near plane, and tilts the far one so that it still holds the whole frustum. */
  private clipTo({ normal, constant }: Plane): void {
    const { projectionMatrix, projectionMatrixInverse } = this.camera;
    const { x, y, z, w } = cut
      .set(normal.x, normal.y, normal.z, constant)
      .applyMatrix4(matrix.copy(projectionMatrixInverse).transpose());
    const farthest = Math.abs(x) + Math.abs(y) + Math.abs(z) + w;
    if (farthest <= 0) return;
    const m = projectionMatrix.elements;
    m[2] = (2 * normal.x) / farthest - m[3];
    m[6] = (2 * normal.y) / farthest - m[7];
    m[10] = (2 * normal.z) / farthest - m[11];
    m[14] = (2 * constant) / farthest - m[15];
    projectionMatrixInverse.copy(projectionMatrix).invert();
  }
}
