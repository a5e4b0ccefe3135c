import { requireChoice, requireInteger } from '../../math/checks.js';
import type { Dimensions } from '../../math/input.js';
import type { AnyLink } from '../../portals/link.js';
import type { AnyEntity, Entity } from '../../scene/entity.js';
import { type Party, readParty } from '../../scene/party.js';
import { HOLDINGS, IS_OCCUPIED } from '../hidden.js';
import { type Holdings, holdAll, holdOpen, letGo, releaseAll } from './holds.js';
import { type ReadyMadeOptions, ReadyMadeVolume, readEventName, requireVolumeArguments } from './ready-made-volume.js';
import { findTargets, type NamedPortal, readPortal, type Target } from './targets.js';

/** What a pressure plate needs, and what it does while pressed. */
export interface PressurePlateConfig extends ReadyMadeOptions {
  /** How many visitors press it. Default 1. */
  readonly count?: number;
  /** The id of a portal to hold open. */
  readonly portal?: string;
  /** Whose link of that portal. By default, that of the visitor who completes the count. */
  readonly party?: Party;
  /** Entities to switch, and to switch back on release. */
  readonly targets?: readonly Target[];
  /** Default `'on'`. */
  readonly action?: 'on' | 'off';
  /** Event names. */
  readonly pressed?: string;
  readonly released?: string;
}

interface Effects {
  readonly count: number;
  readonly portal: NamedPortal | null;
  readonly party: Party | null;
  readonly targets: AnyEntity[];
  readonly action: 'on' | 'off';
  readonly pressed: string | null;
  readonly released: string | null;
}

/** Acts while at least `count` visitors are inside. The modifiers apply to its presses, not to each visitor. */
export class PressurePlate<D extends Dimensions = 3> extends ReadyMadeVolume<D> {
  private readonly effects: Effects;
  /** Who completed the count, while it is complete. */
  private presser: Entity<D> | null = null;
  private acting = false;
  private link: AnyLink | null = null;

  constructor(entity: Entity<D>, config: PressurePlateConfig = {}) {
    requireVolumeArguments(entity, config);
    const effects: Effects = {
      count: requireInteger(config.count ?? 1, 1, Number.MAX_SAFE_INTEGER, 'count'),
      portal: config.portal === undefined ? null : readPortal(entity, config.portal),
      party: readParty(config.party, 'party'),
      targets: findTargets(entity, config.targets ?? []),
      action: requireChoice(config.action ?? 'on', ['on', 'off'], 'action'),
      pressed: readEventName(config.pressed, 'pressed'),
      released: readEventName(config.released, 'released'),
    };
    super(entity, config);
    this.effects = effects;
  }

  /** Whether it is acting. */
  get isPressed(): boolean {
    return this.acting;
  }

  /** @internal */
  override get [IS_OCCUPIED](): boolean {
    return this.visitorCount >= this.effects.count;
  }

  /** @internal */
  override get [HOLDINGS](): Holdings | null {
    const { targets, action } = this.effects;
    return this.acting ? { targets, action, links: this.link === null ? [] : [this.link] } : null;
  }

  protected override onAdmittedObjectEntered(visitor: Entity<D>): void {
    if (this.visitorCount !== this.effects.count) return;
    this.presser = visitor;
    super.onAdmittedObjectEntered(visitor);
  }

  protected override onAdmittedObjectExited(): void {
    const { presser } = this;
    if (presser === null || this[IS_OCCUPIED]) return;
    this.presser = null;
    super.onAdmittedObjectExited(presser);
  }

  protected override begin(visitor: Entity<D>): void {
    const { portal, party, targets, action, pressed } = this.effects;
    this.acting = true;
    this.emit(pressed, visitor);
    // First, since `end` releases them even if opening the portal throws.
    holdAll(targets, action);
    const visitorParty = this.isStillAround(visitor) ? visitor.party : null;
    this.link = portal === null ? null : holdOpen(this.entity, portal, party ?? visitorParty);
  }

  protected override end(visitor: Entity<D> | null): void {
    const { targets, action, released } = this.effects;
    this.acting = false;
    letGo(this.link);
    this.link = null;
    this.emit(released, visitor);
    releaseAll(targets, action);
  }

  protected override reset(): void {
    this.presser = null;
    if (this.acting) this.end(null);
  }
}
