// Checks plain arguments, and words the errors for them.

/** The largest coordinate or size accepted. Far beyond any game, and its powers still fit a double. */
export const MAX_COORDINATE = 1e18;

/** Describes a value for an error message. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return 'an array';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

/** The error for an argument that is not what `expected` describes. */
export function invalid(name: string, expected: string, value: unknown): RangeError | TypeError {
  const message = `${name} must be ${expected}, but is ${show(value)}`;
  return typeof value === 'number' ? new RangeError(message) : new TypeError(message);
}

export const COORDINATE = `a finite number within ±${MAX_COORDINATE.toExponential()}`;
export const SIZE = `a number from 0 to ${MAX_COORDINATE.toExponential()}`;

export function isCoordinate(value: unknown): value is number {
  return typeof value === 'number' && Math.abs(value) <= MAX_COORDINATE;
}

export function requireSize(value: unknown, name: string): number {
  if (isCoordinate(value) && value >= 0) return value;
  throw invalid(name, SIZE, value);
}

export function requireInteger(value: unknown, min: number, max: number, name: string): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return value;
  throw invalid(name, `a whole number from ${min} to ${max}`, value);
}

export function requireBoolean(value: unknown, name: string): boolean {
  if (typeof value === 'boolean') return value;
  throw invalid(name, 'true or false', value);
}

export function requireString(value: unknown, name: string): string {
  if (typeof value === 'string') return value;
  throw invalid(name, 'a string', value);
}

export function requireFunction<T>(value: T, name: string): T {
  if (typeof value === 'function') return value;
  throw invalid(name, 'a function', value);
}

export function requireObject<T>(value: T, name: string): T {
  if (typeof value === 'object' && value !== null) return value;
  throw invalid(name, 'an object', value);
}

export function requireChoice<T>(value: T, choices: readonly T[], name: string): T {
  if (choices.includes(value)) return value;
  throw new RangeError(`${name} must be one of ${choices.map(show).join(', ')}, but is ${show(value)}`);
}

export const HIGHEST_LAYER = 31;

export const requireLayer = (value: unknown): number => requireInteger(value, 0, HIGHEST_LAYER, 'layer');

/** Reads a bit mask over the 32 layers, signed or not. */
export function requireMask(value: unknown, name: string): number {
  if (typeof value === 'number' && (value === (value | 0) || value === value >>> 0)) return value | 0;
  throw invalid(name, 'a 32-bit mask', value);
}
