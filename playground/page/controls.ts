import { MathUtils } from 'three';
import { axis, isHeld } from '../../src/viewer/keys.js';
import { TICK_RATE } from '../common/rules.js';
import type { Settings } from './panel.js';

const RADIANS_PER_PIXEL = 0.0024;
const KEY_TURN = 1.8 / TICK_RATE;
const MAX_PITCH = 1.5;
/** A press that moves more pixels than this is a drag. */
const CLICK_SLACK = 5;

/** The mouse looks around while it is captured or dragged, and the keyboard alone will do too. */
export class Controls {
  /** How far the view has turned since the latest command. */
  turn = 0;
  pitch = 0;
  wantsToFire = false;
  private wantsToUse = false;
  private wantsToJump = false;

  constructor(canvas: HTMLCanvasElement, settings: Settings) {
    const isCaptured = () => document.pointerLockElement === canvas;
    let dragged = 0;
    canvas.onpointerdown = () => {
      dragged = 0;
      this.wantsToFire ||= isCaptured();
    };
    canvas.onpointermove = ({ buttons, movementX, movementY }) => {
      if (!isCaptured() && !buttons) return;
      dragged += Math.hypot(movementX, movementY);
      this.look(-movementX * RADIANS_PER_PIXEL, -movementY * RADIANS_PER_PIXEL);
    };
    canvas.onclick = async () => {
      if (isCaptured() || dragged > CLICK_SLACK) return;
      try {
        if (settings.captureMouse) return await canvas.requestPointerLock();
      } catch {
        // Where the browser refuses, a click fires as it does with the setting off.
      }
      this.wantsToFire = true;
    };
    addEventListener('keydown', ({ code, repeat, ctrlKey, metaKey }) => {
      if (repeat || ctrlKey || metaKey) return;
      this.wantsToFire ||= code === 'KeyF';
      this.wantsToUse ||= code === 'KeyE';
      this.wantsToJump ||= code === 'Space';
    });
  }

  look(left: number, up: number): void {
    this.turn = (this.turn + left) % (2 * Math.PI);
    this.pitch = MathUtils.clamp(this.pitch + up, -MAX_PITCH, MAX_PITCH);
  }

  /** The input for one tick. */
  take() {
    this.look(axis('ArrowLeft', 'ArrowRight') * KEY_TURN, (axis('ArrowUp', 'ArrowDown') * KEY_TURN) / 2);
    const { turn, pitch, wantsToUse: use } = this;
    const jump = this.wantsToJump || isHeld('Space');
    this.turn = 0;
    this.wantsToUse = this.wantsToJump = false;
    return { forward: axis('KeyW', 'KeyS'), right: axis('KeyD', 'KeyA'), turn, pitch, jump, use };
  }
}
