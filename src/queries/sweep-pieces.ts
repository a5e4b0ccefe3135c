// A sweep against what open faces leave of a solid. No user code runs in here, so the scratch state can be shared.
import { castSolid } from '../geometry/cast-solid.js';
import type { Clip } from '../geometry/clip.js';
import { Contact } from '../geometry/contact.js';
import type { Probe } from '../geometry/probe.js';
import type { SolidRef } from '../geometry/solid.js';
import { TIE } from '../geometry/tolerances.js';
import type { List } from '../math/list.js';
import type { Opening } from './opening.js';

const trial = new Contact();
const nearest = new Contact();
let isFound = false;

/** Tries each piece that the openings from `first` on leave of what `clip` keeps. */
function tryPieces(probe: Probe, solid: SolidRef, openings: List<Opening>, first: number, clip: Clip | null): void {
  if (first === openings.length) {
    if (!castSolid(probe, solid, clip, trial)) return;
    if (!isFound || trial.inside || trial.distance <= nearest.distance - TIE) nearest.copy(trial);
    isFound = true;
    return;
  }
  const { start, limit } = probe;
  const { pieces, count } = openings.at(first);
  for (let i = 0; i < count; i++) {
    const piece = pieces[i];
    probe.start = Math.max(start, piece.from);
    probe.limit = Math.min(limit, nearest.distance, piece.to);
    if (piece.clip !== null) piece.clip.next = clip;
    if (probe.start <= probe.limit) tryPieces(probe, solid, openings, first + 1, piece.clip ?? clip);
  }
  probe.start = start;
  probe.limit = limit;
}

/** Like `castSolid`, against each piece that all the openings leave. */
export function sweepPieces(probe: Probe, solid: SolidRef, openings: List<Opening>, contact: Contact): boolean {
  for (let i = 0; i < openings.length; i++) openings.at(i).prepare(probe);
  isFound = false;
  nearest.distance = probe.limit;
  tryPieces(probe, solid, openings, 0, null);
  if (isFound) contact.copy(nearest);
  return isFound;
}
