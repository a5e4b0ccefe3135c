import { InvalidArgumentError } from 'commander';
import { isCoordinate, MAX_COORDINATE } from '../math/checks.js';
import { MAX_PORTALS } from '../queries/criteria.js';

/** Unlike `Number`, this does not read an empty text as 0. */
const toNumber = (text: string) => (text.trim() === '' ? NaN : Number(text));

/** Reads `x,y,z`, or `x,y` for a 2D scope. */
export function parsePoint(text: string): number[] {
  const parts = text.split(',').map(toNumber);
  if (parts.length < 2 || parts.length > 3 || !parts.every(Number.isFinite)) {
    throw new InvalidArgumentError('Give x,y,z, such as 0,1.5,-2, or x,y in a 2D scope.');
  }
  if (!parts.every(isCoordinate))
    throw new InvalidArgumentError(`Give numbers within ±${MAX_COORDINATE.toExponential()}.`);
  return parts;
}

export function parseDirection(text: string): number[] {
  const parts = parsePoint(text);
  if (parts.every((part) => part === 0)) throw new InvalidArgumentError('A direction cannot be all zeros.');
  return parts;
}

export function parseDistance(text: string): number {
  const distance = toNumber(text);
  if (!(distance >= 0)) throw new InvalidArgumentError('Give a number of at least 0.');
  return distance;
}

export function parseRadius(text: string): number {
  const radius = parseDistance(text);
  if (!isCoordinate(radius))
    throw new InvalidArgumentError(`Give a finite number, up to ${MAX_COORDINATE.toExponential()}.`);
  return radius;
}

/** Makes a parser of numbers within a range. */
export function numberFrom(least: number, most: number, kind: 'number' | 'whole number' = 'number') {
  return (text: string): number => {
    const value = toNumber(text);
    if (value >= least && value <= most && (kind === 'number' || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Give a ${kind} from ${least} to ${most}.`);
  };
}

export const parsePortalCount = numberFrom(0, MAX_PORTALS, 'whole number');
export const parsePort = numberFrom(0, 65535, 'whole number');

/** Node takes an empty host for every interface, which an unset shell variable must not bring about. */
export function parseHost(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('Give an address or a name of this machine.');
  return text;
}

/** Gathers an option that may be repeated. */
export const gather = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** Reads `a,b`, in an option that may be repeated. An empty text is an empty list. */
export function parseList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').filter((item) => item !== '')];
}

/** An option that is well formed, but does not suit the level. */
export class UsageError extends Error {}
