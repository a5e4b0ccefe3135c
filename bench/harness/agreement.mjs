// When two engines count as giving the same answers: at least `share` of them must be `within` of each other.
// Peers work in single precision and stop iterating early, so a few grazing contacts differ between any two of them.

/** Distances in metres (-1 for a miss) and counts of hits. */
export const SAME_HITS = { within: 0.01, share: 0.99 };

/** Havok rounds the edges of boxes and takes no radius for that, so its shapes travel a little farther. */
export const SAME_SHAPE_HITS = { ...SAME_HITS, byEngine: { Havok: { within: 0.1, share: 0.96 } } };

/** Beside shapes kilometres wide, a few in a hundred of Rapier's sweeps differ from those of all the other engines. */
export const SAME_HITS_ON_VAST_SHAPES = {
  ...SAME_HITS,
  byEngine: { ...SAME_SHAPE_HITS.byEngine, Rapier: { ...SAME_HITS, share: 0.93 } },
};

/** Two ways of asking portalcast the same thing. */
export const SAME_HITS_EXACTLY = { within: 0.001, share: 0.999 };

/** Running totals of events. `within` is a fraction of the total. */
export const SAME_TOTALS = { within: 0.02, relative: true, share: 1 };

/** Where characters end up. Controllers differ by design at steps and corners, and one such choice parts them. */
export const SIMILAR_PLACES = { within: 0.25, width: 3, share: 0.7 };

/** The share of answers that match. One answer is `width` numbers. */
export function matchingShare(ours, theirs, { within, relative = false, width = 1 }) {
  if (ours.length === 0 || ours.length !== theirs.length) return 0;
  let matches = 0;
  for (let start = 0; start < ours.length; start += width) {
    const gaps = ours.slice(start, start + width).map((value, axis) => value - theirs[start + axis]);
    if (Math.hypot(...gaps) <= (relative ? within * ours[start] : within)) matches++;
  }
  return (matches * width) / ours.length;
}
