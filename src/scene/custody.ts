import { Timeline } from '../history/timeline.js';
import { Pose } from '../math/pose.js';
import { Vec3 } from '../math/vec3.js';
import type { Face } from '../portals/face.js';

/** A face as its scope's owner had it, and how deep a band the owner showed around it. */
export class FilledBand {
  readonly pose = new Pose();
  readonly half = new Vec3();
  depth = NaN;
}

/** By portal id. */
export type FilledBands = ReadonlyMap<string, readonly FilledBand[]>;

/** How much of a scope this process holds, in a world that is spread over several. */
export class Custody {
  /** Whether another process owns it. Only its bands are held here then, and their history runs one tick behind. */
  remote = true;
  /** For a scope that is owned here: the first tick that its history shows. */
  since = 0;
  /** Whether its ghosts were fresh enough to trust. */
  readonly freshAt = new Timeline(false);
  /** Its faces whose bands are held here. */
  bands: readonly Face[] = [];
  /** The bands that its ghosts came from. They lag behind a face that is new or has moved. */
  readonly filled = new Timeline<FilledBands>(new Map());

  constructor(readonly bandDepth: number) {}
}
