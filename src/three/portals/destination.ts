import { Vector4, type WebGLRenderer, type WebGLRenderTarget } from 'three';

/** Where the game has asked for a frame: the canvas or a render target, and which of its pixels. */
export class Destination {
  /** What scenes are drawn into, or `null` for the canvas. */
  target: WebGLRenderTarget | null = null;
  readonly viewport = new Vector4();
  /** The pixels that may be drawn. */
  readonly scissor = new Vector4();
  readonly canvasHasAlpha: boolean;
  /** The grid, in pixels, to which the corners of triangles are rounded. */
  readonly subpixel: number;
  /** Where a renderer with an `outputBufferType` draws what is meant for the canvas. */
  outputBuffer: WebGLRenderTarget | null = null;
  /** The game's render target, and its own settings, while it bears those of the frame. */
  private held: WebGLRenderTarget | null = null;
  private readonly own = { viewport: new Vector4(), scissor: new Vector4(), scissorTest: false };

  constructor(readonly renderer: WebGLRenderer) {
    const gl = renderer.getContext();
    this.canvasHasAlpha = gl.getContextAttributes()?.alpha !== false;
    this.subpixel = 2 ** -gl.getParameter(gl.SUBPIXEL_BITS);
  }

  /** Reads what the game has set. Call `release` after the frame. */
  hold(): void {
    const { renderer, viewport, scissor, outputBuffer } = this;
    const target = renderer.getRenderTarget();
    this.target = target ?? outputBuffer;
    scissor.copy(renderer.getCurrentViewport(viewport));
    if (target) this.holdTarget(target);
    // All of an output buffer is drawn, and then fitted to the viewport.
    else if (outputBuffer) scissor.copy(viewport.copy(outputBuffer.viewport));
    else if (renderer.getScissorTest()) renderer.getScissor(scissor).multiplyScalar(renderer.getPixelRatio()).round();
  }

  release(): void {
    if (this.held) copySettings(this.own, this.held);
    this.held = null;
  }

  /** Binding a target again drops what `setViewport` and `setScissor` did, unless the target itself says the same. */
  private holdTarget(target: WebGLRenderTarget): void {
    const { renderer, viewport, scissor } = this;
    const gl = renderer.getContext();
    const isScissored = gl.isEnabled(gl.SCISSOR_TEST);
    // three.js does not tell which of the two boxes is in force. Asking WebGL is slow, so it comes last.
    if (isScissored && !renderer.getScissor(scissor).equals(target.scissor))
      scissor.fromArray(gl.getParameter(gl.SCISSOR_BOX));
    this.held = target;
    copySettings(target, this.own);
    target.viewport.copy(viewport);
    if (isScissored) target.scissor.copy(scissor);
    target.scissorTest = isScissored;
  }
}

type Settings = Pick<WebGLRenderTarget, 'viewport' | 'scissor' | 'scissorTest'>;

function copySettings(from: Settings, to: Settings): void {
  to.viewport.copy(from.viewport);
  to.scissor.copy(from.scissor);
  to.scissorTest = from.scissorTest;
}
