import { MOUSE, OrthographicCamera, PerspectiveCamera, type Sphere, TOUCH, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Dimensions } from '../../index.js';
import { axis, reserve } from '../keys.js';

const FIELD_OF_VIEW = 50;
/** The near plane, as a share of the distance to the point that is orbited. */
const NEAR_SHARE = 0.02;
/** How far a key moves the view in a second, in the same unit. */
const KEY_SPEED = 0.8;

/** The camera for scopes of one dimension: it orbits in 3D, and pans over a 2D scope. */
export class Orbit {
  readonly camera: PerspectiveCamera | OrthographicCamera;
  readonly controls: OrbitControls;

  constructor(canvas: HTMLCanvasElement, dimensions: Dimensions, onChange: () => void) {
    this.camera = dimensions === 3 ? new PerspectiveCamera(FIELD_OF_VIEW) : new OrthographicCamera();
    this.controls = new OrbitControls(this.camera, canvas);
    reserve('KeyW', 'KeyA', 'KeyS', 'KeyD', 'KeyQ', 'KeyE');
    this.controls.zoomToCursor = true;
    this.controls.addEventListener('change', onChange);
    if (dimensions === 2) {
      this.controls.enableRotate = false;
      this.controls.mouseButtons.LEFT = MOUSE.PAN;
      this.controls.touches.ONE = TOUCH.PAN;
    }
  }

  /** Fills the view with a ball, seen from a direction. */
  frame({ center, radius }: Sphere, from: Vector3): void {
    const { camera, controls } = this;
    controls.target.copy(center);
    if (camera instanceof OrthographicCamera) {
      camera.position.copy(center).setZ(1);
      camera.zoom = 1 / radius;
    } else {
      const distance = radius / Math.sin((FIELD_OF_VIEW * Math.PI) / 360);
      camera.position.copy(from).setLength(distance).add(center);
    }
    controls.update();
  }

  /** Moves a 3D camera by the keys that are held. */
  fly(seconds: number): void {
    const { camera, controls } = this;
    if (camera instanceof OrthographicCamera) return;
    const step = new Vector3(axis('KeyD', 'KeyA'), 0, axis('KeyS', 'KeyW')).applyQuaternion(camera.quaternion);
    step.y += axis('KeyE', 'KeyQ');
    if (step.lengthSq() === 0) return;
    step.multiplyScalar(KEY_SPEED * seconds * controls.getDistance());
    camera.position.add(step);
    controls.target.add(step);
    controls.update();
  }

  /** Fits the lens to the window, with its centre `shift` pixels to the right, and to things up to `reach` away. */
  fit(width: number, height: number, shift: number, reach: number): void {
    const { camera, controls } = this;
    if (camera instanceof OrthographicCamera) {
      Object.assign(camera, { left: -width / height, right: width / height, top: 1, bottom: -1 });
    } else {
      camera.near = NEAR_SHARE * controls.getDistance();
      camera.far = reach + controls.getDistance();
    }
    camera.setViewOffset(width, height, -shift, 0, width, height);
    camera.updateMatrixWorld();
  }
}
