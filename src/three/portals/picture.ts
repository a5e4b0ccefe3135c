import {
  type Camera,
  ColorManagement,
  FramebufferTexture,
  type Scene,
  SRGBTransfer,
  type Texture,
  Vector2,
  Vector4,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import type { Viewpoint } from './viewpoint.js';

/** Pixels drawn around a face's window, for those that its rim only partly covers. */
const MARGIN = 3;

const viewport = new Vector4();
const scissor = new Vector4();
const gameScissor = new Vector4();

/**
 * A scene as the game's renderer would draw it. For the canvas it is drawn on the canvas and copied, since three.js
 * applies tone mapping, fog and the canvas's antialiasing differently in a render target.
 */
export class Picture {
  readonly uniforms = {
    picture: { value: null as Texture | null },
    origin: { value: new Vector2() },
    isEncoded: { value: false },
  };
  private copy: FramebufferTexture | null = null;
  private target: WebGLRenderTarget | null = null;

  /** Draws the part of a scene that a viewpoint sees, for use in `destination`, which is `null` for the canvas. */
  take(
    renderer: WebGLRenderer,
    scene: Scene,
    { camera, window }: Viewpoint,
    destination: WebGLRenderTarget | null,
  ): void {
    const { min, max } = window;
    const { x, y, z: width, w: height } = renderer.getCurrentViewport(viewport);
    const left = Math.max(0, Math.floor(((min.x + 1) / 2) * width) - MARGIN);
    const bottom = Math.max(0, Math.floor(((min.y + 1) / 2) * height) - MARGIN);
    const right = Math.min(width, Math.ceil(((max.x + 1) / 2) * width) + MARGIN);
    const top = Math.min(height, Math.ceil(((max.y + 1) / 2) * height) + MARGIN);
    scissor.set(left, bottom, right - left, top - bottom);
    this.uniforms.origin.value.set(x, y);
    if (destination === null) this.takeOnCanvas(renderer, scene, camera, width, height);
    else this.takeLike(destination, renderer, scene, camera, width, height);
  }

  dispose(): void {
    this.copy?.dispose();
    this.target?.dispose();
  }

  private takeOnCanvas(renderer: WebGLRenderer, scene: Scene, camera: Camera, width: number, height: number): void {
    const { picture, origin, isEncoded } = this.uniforms;
    if (this.copy?.image.width !== width || this.copy.image.height !== height) {
      this.copy?.dispose();
      this.copy = new FramebufferTexture(width, height);
    }
    const wasScissored = renderer.getScissorTest();
    renderer.getScissor(gameScissor);
    scissor.x += origin.value.x;
    scissor.y += origin.value.y;
    renderer.setScissor(scissor.divideScalar(renderer.getPixelRatio()));
    renderer.setScissorTest(true);
    try {
      renderer.render(scene, camera);
    } finally {
      renderer.setScissor(gameScissor);
      renderer.setScissorTest(wasScissored);
    }
    renderer.copyFramebufferToTexture(this.copy, origin.value);
    picture.value = this.copy;
    isEncoded.value = ColorManagement.getTransfer(renderer.outputColorSpace) === SRGBTransfer;
  }

  private takeLike(
    destination: WebGLRenderTarget,
    renderer: WebGLRenderer,
    scene: Scene,
    camera: Camera,
    width: number,
    height: number,
  ): void {
    const { samples, stencilBuffer } = destination;
    const { type } = destination.texture;
    if (this.target?.samples !== samples || this.target.texture.type !== type) {
      this.target?.dispose();
      this.target = new WebGLRenderTarget(width, height, { samples, stencilBuffer, type });
    }
    const { target } = this;
    const gameTarget = renderer.getRenderTarget();
    const cubeFace = renderer.getActiveCubeFace();
    target.setSize(width, height);
    target.scissor.copy(scissor);
    target.scissorTest = true;
    renderer.setRenderTarget(target);
    try {
      renderer.render(scene, camera);
    } finally {
      renderer.setRenderTarget(gameTarget, cubeFace);
    }
    this.uniforms.picture.value = target.texture;
    this.uniforms.isEncoded.value = false;
  }
}
