// All walks share one stack of slots, because V8 drops most checks on an array that is a constant of the module that uses
// it. So each such module makes a constant of its own, and each loop a local copy.

export const enum Stack {
  /** The walk of a mesh, which happens in the middle of another walk, has the part from here on. */
  Inner = 57344,
  /** Masking an index with this keeps it within the stack, and spares it V8's checks for overflow. */
  Last = 65535,
  /** No tree is so deep that one walk needs more. */
  Walk = 8192,
}

export const stack = {
  slots: new Int32Array(Stack.Last + 1),
  /** How far away each is. */
  distances: new Float64Array(Stack.Last + 1),
} as const;
