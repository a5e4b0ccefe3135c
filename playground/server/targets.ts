import type { Entity, Vector } from 'portalcast';
import { TICK_RATE } from '../common/rules.js';

/** An upright ellipse across the hall, from a target's `data` in the level file. */
interface Orbit {
  center: Vector;
  width: number;
  height: number;
  seconds: number;
  phase: number;
}

const place = { x: 0, y: 0, z: 0 };

export function moveTarget(target: Entity, tick: number): void {
  const { center, width, height, seconds, phase } = (target.data as { orbit: Orbit }).orbit;
  const angle = 2 * Math.PI * (tick / TICK_RATE / seconds + phase);
  place.x = center.x;
  place.y = center.y + height * Math.cos(angle);
  place.z = center.z + width * Math.sin(angle);
  target.moveTo(place);
}
