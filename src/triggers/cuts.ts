// A collider's trail is cut when it vanishes, or when a teleport or a change of parent leaves the log unable to tell
// where it was. The part so far is kept here until the step, when the volumes are in their places.
import { List } from '../math/list.js';
import type { Presence } from './presence.js';
import { Trail } from './trail.js';
import type { Zone } from './zone.js';

/** A world that never steps must not fill memory, so a collider keeps no more parts than this. */
const MOST_CUTS = 64;
/** This many records are kept for reuse, and more while many are needed. */
const SPARE_CUTS = 256;

class Cut {
  readonly trail = new Trail();
  presence: Presence | null = null;
  /** The volume that it swept for, if the collider is a trigger. */
  zone: Zone | null = null;
  /** The log's mark when the collider vanished, or -1 if it went on. */
  vanishedMark = -1;
}

export class Cuts {
  readonly kept = new List<Cut>();
  private readonly spare = new List<Cut>();

  keep(presence: Presence, zone: Zone | null): void {
    const { collider } = presence;
    if (presence.cutCount === MOST_CUTS) return;
    presence.cutCount++;
    const cut = this.spare.take() ?? new Cut();
    cut.trail.begin(collider, zone?.firstMark ?? 0);
    cut.presence = presence;
    cut.zone = zone;
    cut.vanishedMark = collider.live ? -1 : collider.entity.scene.log.mark;
    this.kept.push(cut);
  }

  clear(): void {
    const { kept, spare } = this;
    while (spare.length > SPARE_CUTS + 3 * kept.length) spare.pop();
    while (kept.length > 0) {
      const cut = kept.pop();
      (cut.presence as Presence).cutCount = 0;
      cut.presence = cut.zone = null;
      cut.trail.release();
      spare.push(cut);
    }
  }
}
