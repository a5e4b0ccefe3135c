import { Timeline } from '../history/timeline.js';
import { Pose } from '../math/pose.js';
import { Vec3 } from '../math/vec3.js';
import type { Face } from '../portals/face.js';
import type { AnyEntity } from './entity.js';
import type { AnyScope } from './scope.js';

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

/** How a world reaches the other processes that it is spread over. */
export interface Elsewhere {
  /** Throws if an entity cannot be handed over. */
  requirePortable(root: AnyEntity): void;
  /** A ghost for the level's entity of that name, wherever it is, at the pose that the level gives it. */
  landmark(scope: AnyScope, name: string): AnyEntity | undefined;
  /** Gives what stands for an entity where it is now, perhaps after asking its owner, or `null` if it is destroyed. */
  seek(entity: AnyEntity, then: (found: AnyEntity | null) => void): void;
  /** Has the owner of a ghost, or of an entity that has been handed over, switch it. */
  switch(entity: AnyEntity, action: 'on' | 'off' | 'flip'): void;
  /** Counts a volume's hold on its target, and ends one. The target goes back when no process has a hold left. */
  hold(entity: AnyEntity, action: 'on' | 'off'): void;
  release(entity: AnyEntity, action: 'on' | 'off'): void;
}
