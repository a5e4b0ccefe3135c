// The passes that the moves of a step's handlers make. They wait for the next step, one for each collider, since what
// becomes of that collider meanwhile decides whether its pass still counts.
import { List } from '../math/list.js';
import { NO_MARK } from './itinerary.js';
import type { Presence } from './presence.js';
import type { Visit, Visits } from './visits.js';

/** Taken off their times, to put them before all of the next step's. */
const EARLIER = 2 * NO_MARK;

export class EarlyPass {
  passedAt = NaN;
  visit: Visit | null = null;
  passer: Presence | null = null;
  /** Whether it was the volume that travelled. */
  isOverrun = false;
}

export class EarlyPasses {
  /** Whether the passes that are being found are handlers'. */
  isKeeping = false;
  private readonly kept = new List<EarlyPass>();
  private readonly spare = new List<EarlyPass>();

  get isEmpty(): boolean {
    return this.kept.length === 0;
  }

  keep(visit: Visit, passer: Presence, isOverrun: boolean): EarlyPass {
    const pass = this.spare.take() ?? new EarlyPass();
    pass.passedAt = NaN;
    pass.visit = visit;
    pass.passer = passer;
    pass.isOverrun = isOverrun;
    visit.holds++;
    this.kept.push(pass);
    return pass;
  }

  /** A collider that vanished while its visitor was in the volume has not gone through that. */
  dropAbandoned(): void {
    for (let i = 0; i < this.kept.length; i++) {
      const pass = this.kept.at(i);
      const { abandonedAt } = pass.visit as Visit;
      // Marks compare only within one step.
      const isDropped = this.isKeeping ? pass.passedAt <= abandonedAt : abandonedAt >= 0 && !pass.passer?.collider.live;
      if (isDropped) pass.passedAt = NaN;
    }
  }

  /** Hands the passes that still count to their visits. */
  takeUp(visits: Visits): void {
    const { kept } = this;
    for (let i = 0; i < kept.length; i++) {
      const pass = kept.at(i);
      const visit = visits.markChanged(pass.visit as Visit);
      const { collider, liveSinceTick } = pass.passer as Presence;
      // As in any step, a path starts anew when its collider is switched on, and a volume sweeps only what is still on.
      const counts = liveSinceTick !== collider.entity.scene.clock.tick && (collider.live || !pass.isOverrun);
      const when = pass.passedAt - EARLIER;
      if (counts && (when < visit.passedAt || !visit.hasPassed)) visit.passedAt = when;
      visit.holds--;
      pass.visit = pass.passer = null;
      this.spare.push(pass);
    }
    kept.clear();
  }
}
