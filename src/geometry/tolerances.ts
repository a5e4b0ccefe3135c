/**
 * How deep (metres) a swept shape may rest in a surface and still count as merely touching it. A sweep that would
 * never go deeper than this slides past, which carries it over the seams of a floor. It is a hair over 0.1 mm, so
 * that a start exactly 0.1 mm deep survives rounding.
 */
export const SKIN = 1.02e-4;

/** Shapes this close (metres) touch. It absorbs the rounding of coordinates up to a thousand kilometres. */
export const GRAZE = 1e-9;

/** A cast that is out of a polygon again within this distance (metres) leaves it at once, and does not start inside. */
export const AHEAD = 1e-6;

/** A direction component below this is taken as no movement. */
export const PARALLEL = 1e-12;

/** A cast that meets a side at a smaller slope than this may be placed a micrometre out. */
export const GLANCING = 1e-5;

/**
 * A piece of a solid is cut where the solid has no edge, which can tilt its normal. So it replaces a contact only if it
 * is met this much sooner (metres).
 */
export const TIE = 1e-5;

/**
 * A cast that comes in over a solid's edge could have either side's normal, so it counts as this much later (metres). At a
 * seam between tiles, the one that it was over then wins.
 */
export const OVER_EDGE = GRAZE / 2;
