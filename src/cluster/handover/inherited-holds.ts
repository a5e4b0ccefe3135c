// A resumed volume starts empty, yet its doors and targets are as the checkpoint caught them. They are held on its behalf
// until it acts itself or is empty, since those inside may have gone, or may not be served again.

import { IDENTITY } from '../../math/pose.js';
import { writePose } from '../../replication/state.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { Party } from '../../scene/party.js';
import { HOLDINGS, IS_OCCUPIED, TIMING, ZONE } from '../../triggers/hidden.js';
import {
  type Holdings,
  holdAll,
  holdLink,
  letGo,
  releaseAll,
  type SwitchAction,
} from '../../triggers/ready-made/holds.js';
import type { ReadyMadeVolume } from '../../triggers/ready-made/ready-made-volume.js';
import { makeLandmark } from '../ghosts/stand-in.js';
import type { Census } from './census.js';

/** `Holdings` as a checkpoint keeps them. They are named in full, as an edit to the level may change what the volume names. */
export interface PlainHoldings {
  readonly targets: readonly number[];
  readonly action: SwitchAction;
  readonly links: readonly [portal: string, party: Party | null][];
}

type AnyVolume = ReadyMadeVolume<2 | 3>;

export class InheritedHolds {
  private readonly byVolume = new Map<AnyVolume, Holdings & { emptyTicks: number }>();
  private readonly reminder = { receive: (_call: number, subject: AnyEntity) => this.watch(subject) };
  private isWatching = false;

  constructor(private readonly census: Census) {}

  /** What a volume holds now, itself or by inheritance. */
  pack(volume: AnyVolume): PlainHoldings | undefined {
    const holdings = volume[HOLDINGS] ?? this.byVolume.get(volume);
    if (holdings === undefined) return undefined;
    const { targets, action, links } = holdings;
    return {
      targets: targets.map(({ id }) => id),
      action,
      links: links.map(({ portal, party }) => [portal.id, party]),
    };
  }

  takeOver(volume: AnyVolume, { targets: ids, action, links: names }: PlainHoldings): void {
    const { home } = volume.entity;
    const targets = ids.map((id): AnyEntity => this.census.find(id) ?? makeLandmark(home, id, '', writePose(IDENTITY)));
    const links = names.flatMap(([id, party]) => home.world.portal(id)?.linkFor(party) ?? []);
    const open = links.filter(({ isOpen }) => isOpen);
    for (const link of open) holdLink(link);
    // A flip stands as it is. If the volume flips again, letting go undoes one of the two.
    if (action !== 'flip') holdAll(targets, action);
    this.byVolume.set(volume, { targets, action, links: open, emptyTicks: 0 });
    if (!this.isWatching) this.watch(volume.entity);
  }

  /** Lets go for the volumes that now hold things themselves, are off, or have been empty for their delay. */
  receive(): void {
    for (const [volume, inherited] of this.byVolume) {
      const { targets, action, links } = inherited;
      inherited.emptyTicks = volume[IS_OCCUPIED] ? 0 : inherited.emptyTicks + 1;
      const isIdle = volume[ZONE].on && volume[HOLDINGS] === null;
      if (isIdle && inherited.emptyTicks <= volume[TIMING].delayTicks) continue;
      this.byVolume.delete(volume);
      for (const link of links) letGo(link);
      releaseAll(targets, action);
    }
  }

  /** Looks again after each step's enters, for as long as anything is held. */
  private watch(subject: AnyEntity): void {
    this.isWatching = this.byVolume.size > 0;
    if (!this.isWatching) return;
    subject.scope.world.timers.after(1, this, 0, subject);
    subject.scope.world.timers.after(1, this.reminder, 0, subject);
  }
}
