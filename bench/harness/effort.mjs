// How much work a run does. Child processes get the same flag as their parent.
export const QUICK = process.argv.includes('--quick');

/** Picks a count for a full run or for a quick one. */
export const effort = (full, quick) => (QUICK ? quick : full);
