import { Group } from 'three';
import type { Collider, Dimensions, Party, Scope } from '../../index.js';
import { type FaceFrame, facesIn } from '../faces.js';
import { requireScope } from '../require-scope.js';
import type { CastRecord } from './cast-record.js';
import { ColliderLayer } from './collider-layer.js';
import { createLooks, type Looks } from './looks.js';
import { Sketch } from './sketch.js';
import { sketchBand, sketchCast, sketchFace } from './sketch-marks.js';

type AnyScope = Scope<Dimensions>;

/** Which parts a debug view shows. */
export interface DebugParts {
  colliders: boolean;
  volumes: boolean;
  faces: boolean;
  bands: boolean;
  casts: boolean;
}

/** How to make a debug view. */
export interface DebugOptions {
  /** Draws colliders lit and opaque, for a scene that has nothing else. By default they are outlines. */
  readonly solid?: boolean;
  /** How far a band reaches to each side of an opening, and beyond its rim. Default 2. */
  readonly bandDepth?: number;
  /** How many of the latest casts are shown. Default 16. */
  readonly maxCasts?: number;
  /** Picks the colliders to draw, such as all but those around the camera. It is asked when a scope has changed. */
  readonly filter?: (collider: Collider<Dimensions>) => boolean;
}

/** What is drawn of one scope. */
interface Layers {
  readonly group: Group;
  readonly colliders: ColliderLayer;
  readonly faces: Sketch;
  readonly bands: Sketch;
  readonly casts: Sketch;
  /** The faces and casts as they were last drawn. */
  listed: readonly FaceFrame[];
  readonly open: boolean[];
  records: readonly CastRecord[] | null;
}

/**
 * Draws the colliders, volumes, faces, bands and casts of any number of scopes, in 3D or 2D.
 * @example
 * const debug = new DebugView();
 * scene.add(debug.objectOf(street));
 * debug.update(); // before each frame
 */
export class DebugView {
  /** What is shown. All but the bands are at first. */
  readonly show: DebugParts = { colliders: true, volumes: true, faces: true, bands: false, casts: true };
  /** Whose links decide whether a face is drawn as open. */
  party: Party | null = null;

  private readonly options: Required<DebugOptions>;
  private readonly looks: Looks;
  private readonly layers = new Map<AnyScope, Layers>();
  private records: readonly CastRecord[] = [];

  constructor({ solid = false, bandDepth = 2, maxCasts = 16, filter = () => true }: DebugOptions = {}) {
    if (!(bandDepth >= 0 && bandDepth < Infinity))
      throw new RangeError(`bandDepth must be a size, but is ${bandDepth}`);
    if (!(maxCasts >= 1)) throw new RangeError(`maxCasts must be at least 1, but is ${maxCasts}`);
    this.options = { solid, bandDepth, maxCasts, filter };
    this.looks = createLooks(solid);
  }

  /** The object that shows a scope, to add to its scene. It removes itself once the scope is destroyed. */
  objectOf<D extends Dimensions>(scope: Scope<D>): Group {
    const known = this.layers.get(scope);
    if (known) return known.group;
    requireScope(scope);
    const colliders = new ColliderLayer(scope, this.looks, this.options.filter);
    const [faces, bands, casts] = [new Sketch(), new Sketch(0.7), new Sketch()];
    const parts = { colliders: colliders.solids, volumes: colliders.volumes, faces, bands, casts };
    const group = new Group();
    for (const [name, part] of Object.entries(parts)) group.add(Object.assign(part, { name }));
    const layers = { group, colliders, faces, bands, casts, listed: [], open: [], records: null };
    this.layers.set(scope, layers);
    this.refresh(layers, scope);
    return group;
  }

  /** Shows a cast from `recordCast`, each leg in its scope. */
  addCast(cast: CastRecord): void {
    this.records = [...this.records, cast].slice(-this.options.maxCasts);
  }

  /** Removes all casts. */
  clearCasts(): void {
    this.records = [];
  }

  /** Catches up with the world. Parts that are not shown cost nothing. */
  update(): void {
    this.layers.forEach(this.refresh, this);
  }

  /** Removes its objects from their scenes, and frees what they hold. */
  dispose(): void {
    this.layers.forEach(this.drop, this);
    for (const { surface, lines } of Object.values(this.looks)) {
      surface.dispose();
      lines.dispose();
    }
  }

  private refresh(layers: Layers, scope: AnyScope): void {
    if (scope.destroyed) {
      this.drop(layers, scope);
      return;
    }
    const { show } = this;
    const { colliders, faces, bands, casts } = layers;
    colliders.solids.visible = show.colliders;
    colliders.volumes.visible = show.volumes;
    faces.visible = show.faces;
    bands.visible = show.bands;
    casts.visible = show.casts;
    if (show.colliders || show.volumes) colliders.update();
    if (show.faces || show.bands) this.refreshFaces(layers, facesIn(scope));
    if (!show.casts || layers.records === this.records) return;
    layers.records = this.records;
    for (const record of this.records) sketchCast(casts, record, scope.id);
    casts.finish();
  }

  private refreshFaces(layers: Layers, listed: readonly FaceFrame[]): void {
    const { faces, bands, open } = layers;
    let hasChanged = layers.listed !== listed;
    for (let i = 0; i < listed.length; i++) {
      const isOpen = listed[i].meetingFor(this.party).exitFor(this.party) !== null;
      hasChanged ||= open[i] !== isOpen;
      open[i] = isOpen;
    }
    if (!hasChanged) return;
    layers.listed = listed;
    for (let i = 0; i < listed.length; i++) {
      sketchFace(faces, listed[i], open[i]);
      sketchBand(bands, listed[i], this.options.bandDepth);
    }
    faces.finish();
    bands.finish();
  }

  private drop({ group, colliders, faces, bands, casts }: Layers, scope: AnyScope): void {
    this.layers.delete(scope);
    group.removeFromParent();
    colliders.dispose();
    for (const sketch of [faces, bands, casts]) sketch.release();
  }
}
