// Decides what a client may know of the layout. Whatever is not picked here never reaches it.
import { Link, type Party } from '../index.js';
import { IDENTITY } from '../math/pose.js';
import type { AnyPortal } from '../portals/portal.js';
import type { Host } from '../replication/host.js';
import { describeLink, describePortal, type FaceState } from '../replication/layout.js';
import type { DoorState, Surroundings } from '../replication/protocol.js';
import { writePose } from '../replication/state.js';
import type { AnyScope } from '../scene/scope.js';

const WITHHELD: FaceState<null> = { scope: null, pose: writePose(IDENTITY) };

/** The portals that start in a scope, and those whose link for the party ends there. */
function portalsOf(scope: AnyScope, party: Party | null): AnyPortal[] {
  return [...scope.dependents].flatMap((part) => {
    if (!(part instanceof Link)) return [part];
    return part.party === null || part.party === party ? [part.portal] : [];
  });
}

function survey(host: Host, scope: AnyScope, party: Party | null): Survey {
  const held = new Map(scope.destroyed ? [] : [[scope.id, scope]]);
  for (const portal of portalsOf(scope, party)) {
    const link = portal.linkFor(party);
    if (!link?.isOpen) continue;
    for (const face of [portal.nearAt.current, link.farAt.current]) held.set(face.scope.id, face.scope);
  }
  const censor = (face: FaceState) => (held.has(face.scope) ? face : WITHHELD);
  const describeDoor = (door: AnyPortal): DoorState => {
    const portal = describePortal(door);
    const link = door.linkFor(party);
    const state = link && describeLink(link);
    return { portal: { ...portal, near: censor(portal.near) }, link: state && { ...state, far: censor(state.far) } };
  };
  const scopes = [...held.values()];
  const surroundings: Surroundings = {
    scopes: scopes.map((each) => [each.id, each.dimensions, host.keyOf(each)]),
    doors: [...new Set(scopes.flatMap((each) => portalsOf(each, party)))].map(describeDoor),
  };
  return { scopes, surroundings, key: JSON.stringify(surroundings) };
}

export interface Survey {
  readonly scopes: readonly AnyScope[];
  readonly surroundings: Surroundings;
  /** Equal for equal surroundings. */
  readonly key: string;
}

/** Surveys each scope once per party, until it is cleared. */
export class Surveyor {
  private readonly surveys = new Map<AnyScope, Map<Party | null, Survey>>();

  constructor(private readonly host: Host) {}

  from(scope: AnyScope, party: Party | null): Survey {
    const byParty = this.surveys.get(scope) ?? new Map<Party | null, Survey>();
    let found = byParty.get(party);
    if (found === undefined) {
      found = survey(this.host, scope, party);
      this.surveys.set(scope, byParty.set(party, found));
    }
    return found;
  }

  clear(): void {
    if (this.surveys.size > 0) this.surveys.clear();
  }
}
