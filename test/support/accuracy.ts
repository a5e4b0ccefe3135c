// Apart from the expectations, so that programs outside the test runner can use them.
import { HitFlags } from 'portalcast';

export const RAY_ACCURACY = 1e-6;
export const SWEEP_ACCURACY = 1e-4;
export const accuracyOf = (probe) => (probe.kind === 'ray' ? RAY_ACCURACY : SWEEP_ACCURACY);

export const flagNames = (hit) => Object.keys(HitFlags).filter((name) => hit.flags & HitFlags[name]);
