import type { Dimensions } from '../../math/input.js';
import { List } from '../../math/list.js';
import type { AnyLink } from '../../portals/link.js';
import type { Entity } from '../../scene/entity.js';
import { HOLDINGS } from '../hidden.js';
import { type Holdings, holdOpen, letGo } from './holds.js';
import { type ReadyMadeOptions, ReadyMadeVolume, requireVolumeArguments } from './ready-made-volume.js';
import { type NamedPortal, readPortal } from './targets.js';
import { VisitorList } from './visitor-list.js';

/** Which portal a door volume opens. */
export interface DoorConfig extends ReadyMadeOptions {
  /** The portal's id. */
  readonly portal: string;
}

/** Opens a portal's link for each visitor's party, until that party's last visitor leaves or the volume is switched off. */
export class DoorVolume<D extends Dimensions = 3> extends ReadyMadeVolume<D> {
  private readonly portal: NamedPortal;
  /** Each visitor, and the link that it holds. Its party may change while it is inside. */
  private readonly holders = new VisitorList<Entity<D>>();
  private readonly held = new List<AnyLink | null>();

  constructor(entity: Entity<D>, config: DoorConfig) {
    const portal = readPortal(requireVolumeArguments(entity, config), config.portal);
    super(entity, config);
    this.portal = portal;
  }

  /** @internal */
  override get [HOLDINGS](): Holdings | null {
    const links = this.held.toArray().filter((link) => link !== null);
    return links.length > 0 ? { targets: [], action: 'on', links } : null;
  }

  protected override begin(visitor: Entity<D>): void {
    this.held.push(holdOpen(this.entity, this.portal, this.isStillAround(visitor) ? visitor.party : null));
    this.holders.set(visitor);
  }

  protected override end(visitor: Entity<D>): void {
    const place = this.holders.remove(visitor);
    if (place < 0) return;
    letGo(this.held.at(place));
    this.held.removeAt(place);
  }

  protected override reset(): void {
    while (this.held.length > 0) this.end(this.holders.list.at(0) as Entity<D>);
  }
}
