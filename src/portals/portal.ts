import { Timeline } from '../history/timeline.js';
import { requireObject, requireSize, show } from '../math/checks.js';
import type { Dimensions } from '../math/input.js';
import { type Party, readParty } from '../scene/party.js';
import { requireScope } from '../scene/require-scope.js';
import type { Scene } from '../scene/scene.js';
import { Face, type FaceOptions, type FacePose } from './face.js';
import { type AnyLink, Link, type LinkOptions } from './link.js';

/** How to make a portal. A 2D one has no `halfHeight`. */
export type PortalOptions<D extends Dimensions = 3> = {
  /** Unique in its world. By default one is made up. */
  readonly id?: string;
  readonly near: FaceOptions<D>;
  readonly halfWidth: number;
} & { 2: { readonly halfHeight?: undefined }; 3: { readonly halfHeight: number } }[D];

/** A portal of either dimension. */
export type AnyPortal = Portal<Dimensions>;

/** A doorway with one near face, and either one public link or one link per party. Made by `world.createPortal`. */
export class Portal<D extends Dimensions = 3> {
  /** Half the width of its faces. */
  readonly halfWidth: number;
  /** Half the height of its faces; 0 in 2D. */
  readonly halfHeight: number;
  /** Those of its scopes. */
  readonly dimensions: D;
  /** If set, `open` calls this to make the link of a party that has none, such as to a room of its own. */
  onMissingLink: ((party: Party) => Link<D>) | null = null;
  /** @internal */
  readonly scene: Scene;
  /** @internal */
  readonly nearAt: Timeline<Face>;

  /** Each party's latest link, kept until history forgets it. The public one is under `null`. */
  private readonly byParty = new Map<Party | null, AnyLink>();
  /** That one again, to spare most queries the map. */
  private latestPublic: AnyLink | null = null;
  private liveLinks = 0;
  private gone = false;

  /** @internal */
  constructor(
    /** Its name, unique in its world. */
    readonly id: string,
    { near, halfWidth, halfHeight }: PortalOptions<D>,
    scene: Scene,
  ) {
    this.scene = scene;
    this.dimensions = requireScope(requireObject(near, 'near').scope, scene, 'near.scope').dimensions as D;
    this.halfWidth = requireSize(halfWidth, 'halfWidth');
    this.halfHeight = this.dimensions === 2 ? 0 : requireSize(halfHeight, 'halfHeight');
    const face = new Face(this, null, near, scene);
    this.nearAt = new Timeline(face);
    face.show();
    face.scope.dependents.add(this);
  }

  /** Whether it or its near scope has been destroyed. */
  get destroyed(): boolean {
    return this.gone;
  }

  /** Where its near face is, in a new object. */
  get near(): FacePose<D> {
    return this.nearAt.current.describe();
  }

  /** Its links, in a new array. */
  get links(): Link<D>[] {
    return [...this.byParty.values()].filter((link) => !link.destroyed) as Link<D>[];
  }

  /**
   * Adds a link, closed.
   * @example door.createLink({ party: 'red', far: { scope: vault } }).open()
   */
  createLink(options: LinkOptions<D>): Link<D> {
    this.requireChangeable();
    const party = readParty(requireObject(options, 'options').party, 'party');
    const taken = this.linkFor(party);
    if (taken?.party === party) {
      throw new RangeError(
        `party: portal "${this.id}" already has ${party === null ? 'a public link' : `a link for ${show(party)}`}`,
      );
    }
    if (taken !== null || (party === null && this.liveLinks > 0)) {
      throw new RangeError(`party: portal "${this.id}" cannot mix a public link with links per party`);
    }
    const link = new Link(this, party, options.far);
    const latest = this.latestOf(party);
    // One that no tick has shown is left out, so that the chain is never longer than history.
    link.previous = latest !== null && latest.from === latest.to ? latest.previous : latest;
    this.byParty.set(party, link);
    if (party === null) this.latestPublic = link;
    this.liveLinks++;
    this.scene.observers.layoutChanged(link);
    return link;
  }

  /** The link that a party goes in by: the public one or its own, else `null`. */
  linkFor(party: Party | null = null): Link<D> | null {
    return this.linkAt(party, this.scene.clock.present.tick) as Link<D> | null;
  }

  /** Opens the link that a party goes in by, first making it with `onMissingLink` if need be, and returns it. */
  open(party: Party | null = null): Link<D> | null {
    this.requireChangeable();
    const link =
      this.linkFor(readParty(party, 'party')) ?? (party === null ? null : (this.onMissingLink?.(party) ?? null));
    link?.open();
    return link;
  }

  /** Moves its near face, to any scope of the same dimensions. */
  setNear(near: FaceOptions<D>): void {
    this.requireChangeable();
    this.moveFace(this.nearAt, new Face(this, null, near, this.scene), this);
  }

  /** Removes it with its links. A second call does nothing. */
  destroy(): void {
    if (this.gone) return;
    this.scene.requireWritable();
    const face = this.nearAt.current;
    for (const link of this.links) link.destroy();
    this.gone = true;
    face.retire();
    face.scope.dependents.delete(this);
    face.scope.world.forgetPortal(this);
  }

  /** @internal */
  linkAt(party: Party | null, tick: number): AnyLink | null {
    for (let link = this.latestOf(party); link !== null; link = link.previous) {
      if (link.from <= tick && tick < link.to) return link;
    }
    return party === null ? null : this.linkAt(null, tick);
  }

  /** @internal */
  moveFace(faceAt: Timeline<Face>, face: Face, owner: AnyPortal | AnyLink): void {
    const { firstVisibleTick, oldestTick } = this.scene.clock;
    const old = faceAt.current;
    old.retire();
    face.show();
    faceAt.set(face, firstVisibleTick, oldestTick);
    if (old.scope !== face.scope) old.scope.dependents.delete(owner);
    face.scope.dependents.add(owner);
    this.scene.observers.layoutChanged(owner);
  }

  /** @internal */
  forgetLink(link: AnyLink): void {
    this.liveLinks--;
    this.scene.observers.layoutChanged(link);
    this.scene.clock.onceForgotten(() => {
      let later = this.byParty.get(link.party) ?? null;
      if (later === link) this.byParty.delete(link.party);
      if (this.latestPublic === link) this.latestPublic = null;
      for (; later !== null; later = later.previous) if (later.previous === link) later.previous = null;
    });
  }

  private latestOf(party: Party | null): AnyLink | null {
    return party === null ? this.latestPublic : (this.byParty.get(party) ?? null);
  }

  private requireChangeable(): void {
    if (this.gone) throw new RangeError(`portal "${this.id}" has been destroyed`);
    this.scene.requireWritable();
  }
}
