/**
 * The layout of an entity's numbers, which start with the 7 of its local pose, a `Place`. They are one array because V8 keeps
 * each double in a field as an object of its own, and a collection takes as long as there are objects.
 */
export const enum Stance {
  /** How far it went in the latest step in which it moved, jumps included. */
  Travel = 7,
  /** How far it can yet move with no change to the trigger volumes that it is in. Its moves use that up. */
  Leeway,
  /** A turn uses up the way that it takes a point this far from the origin. */
  Reach,
  /** How much of this step's travel came after its leeway ran out. */
  Overdrawn,
}

/** At the origin, with no leeway. It is a literal, which V8 learns to put straight among the long-lived objects. */
export const newStance = (): number[] => [0, 0, 0, 0, 0, 0, 1, 0, -1e300, 0, 0];
