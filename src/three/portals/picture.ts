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
import type { Destination } from './destination.js';
import type { Viewpoint } from './viewpoint.js';

/** Pixels drawn around a face's window, for those that its rim only partly covers. */
const MARGIN = 3;

const shownIn = new Vector4();
const corner = new Vector2();
const scissor = new Vector4();
const gameScissor = new Vector4();

/** Whether two targets store pixels in the same way. */
function isAlike(a: WebGLRenderTarget, b: WebGLRenderTarget): boolean {
  return (
    a.samples === b.samples &&
    a.stencilBuffer === b.stencilBuffer &&
    a.texture.type === b.texture.type &&
    a.texture.format === b.texture.format &&
    a.texture.internalFormat === b.texture.internalFormat &&
    a.texture.colorSpace === b.texture.colorSpace
  );
}

/**
 * A scene as the game's renderer would draw it. For the canvas it is drawn on the canvas and copied, since three.js
 * applies tone mapping, fog and the canvas's antialiasing differently in a render target.
 */
export class Picture {
  readonly uniforms = {
    picture: { value: null as Texture | null },
    origin: { value: new Vector2() },
    /** The first and the last pixel that were drawn. */
    drawn: { value: new Vector4() },
    isEncoded: { value: false },
  };
  private copy: FramebufferTexture | null = null;
  private target: WebGLRenderTarget | null = null;

  /** Draws the part of a scene that a viewpoint sees, and that the game's scissor lets through. */
  take(destination: Destination, scene: Scene, { camera, window }: Viewpoint): void {
    const { renderer, target, viewport, scissor: allowed } = destination;
    const { min, max } = window;
    const { x, y, z: width, w: height } = viewport;
    const left = Math.max(0, allowed.x - x, Math.floor(((min.x + 1) / 2) * width) - MARGIN);
    const bottom = Math.max(0, allowed.y - y, Math.floor(((min.y + 1) / 2) * height) - MARGIN);
    const right = Math.min(width, allowed.x + allowed.z - x, Math.ceil(((max.x + 1) / 2) * width) + MARGIN);
    const top = Math.min(height, allowed.y + allowed.w - y, Math.ceil(((max.y + 1) / 2) * height) + MARGIN);
    scissor.set(left, bottom, Math.max(0, right - left), Math.max(0, top - bottom));
    this.uniforms.drawn.value.set(left, bottom, right - 1, top - 1);
    if (target === null) this.takeOnCanvas(destination, scene, camera);
    else this.takeLike(target, renderer, scene, camera, width, height);
  }

  /** Call as it is shown. That may be in another picture, whose viewport is not where the game's is. */
  alignWith(renderer: WebGLRenderer): void {
    this.uniforms.origin.value.copy(renderer.getCurrentViewport(shownIn));
  }

  dispose(): void {
    this.copy?.dispose();
    this.target?.dispose();
  }

  private takeOnCanvas({ renderer, viewport, canvasHasAlpha }: Destination, scene: Scene, camera: Camera): void {
    const { picture, isEncoded } = this.uniforms;
    const { z: width, w: height } = viewport;
    if (this.copy?.image.width !== width || this.copy.image.height !== height) {
      this.copy?.dispose();
      this.copy = new FramebufferTexture(width, height);
      // WebGL refuses a copy into a texture that has more channels than the canvas.
      if (!canvasHasAlpha) this.copy.internalFormat = 'RGB8';
    }
    const wasScissored = renderer.getScissorTest();
    renderer.getScissor(gameScissor);
    scissor.x += viewport.x;
    scissor.y += viewport.y;
    renderer.setScissor(scissor.divideScalar(renderer.getPixelRatio()));
    renderer.setScissorTest(true);
    try {
      renderer.render(scene, camera);
    } finally {
      renderer.setScissor(gameScissor);
      renderer.setScissorTest(wasScissored);
    }
    renderer.copyFramebufferToTexture(this.copy, corner.copy(viewport));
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
    const { type, format, internalFormat, colorSpace } = destination.texture;
    if (this.target === null || !isAlike(this.target, destination)) {
      this.target?.dispose();
      this.target = new WebGLRenderTarget(width, height, { samples, stencilBuffer, type });
      Object.assign(this.target.texture, { format, internalFormat, colorSpace });
    }
    const { target } = this;
    const gameTarget = renderer.getRenderTarget();
    const cubeFace = renderer.getActiveCubeFace();
    const mipmapLevel = renderer.getActiveMipmapLevel();
    target.setSize(width, height);
    target.scissor.copy(scissor);
    target.scissorTest = true;
    renderer.setRenderTarget(target);
    try {
      renderer.render(scene, camera);
    } finally {
      renderer.setRenderTarget(gameTarget, cubeFace, mipmapLevel);
    }
    this.uniforms.picture.value = target.texture;
    this.uniforms.isEncoded.value = false;
  }
}
