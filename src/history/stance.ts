/**
 * The layout of an entity's numbers, which start with the 7 of its local pose, a `Place`. They are one array because V8 keeps
 * each double in a field as an object of its own, and a collection takes as long as there are objects.
 */
export const enum Stance {
  /** How far it went in the latest step in which it moved, jumps included. */
  Travel = 7,
  /** How far its turns in that step took a point 1 m from its origin, at most. */
  Turn,
  /** How far it can yet move with no change to the trigger volumes that it is in. Its moves use that up. */
  Leeway,
  /** How much more leeway it has if the nearest sensor is left out. */
  Slack,
  /** That sensor's leaf, or `~leaf` if the entity is inside it. */
  Nearest,
  /** A turn uses up the way that it takes a point this far from the origin. */
  Reach,
  /** How far it went in its scope, in the latest step that did not skip it. */
  Pace,
  /** In the step in which its leeway last ran out: how much of that way came after. */
  Overdrawn,
  /** If it changed parent in this step: the log's mark at the latest move before then that took it anywhere. */
  MovedBefore,
}

/** At the origin, with no leeway. It is a literal, which V8 learns to put straight among the long-lived objects. */
export const newStance = (): number[] => [0, 0, 0, 0, 0, 0, 1, 0, 0, -1e300, 0, 0, 0, 0, 0, -1];
