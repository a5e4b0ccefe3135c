/** Cuts bytes into views of at most `size`. There is always at least one. */
export function split(value: Uint8Array, size: number): Uint8Array[] {
  const count = Math.max(1, Math.ceil(value.length / size));
  return Array.from({ length: count }, (_, index) => value.subarray(index * size, (index + 1) * size));
}

/** Copies parts into one plain array. A `Buffer` would not do, as its `slice` makes no copy. */
export function join(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
