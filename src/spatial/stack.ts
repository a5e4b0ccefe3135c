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

/**
 * A walk that wants every leaf takes its oldest entry first. Each then does not wait on the one before, so the processor
 * works on several at once, and fetches them from memory together.
 */
export const enum Queue {
  /** Once it has used this much of the stack it takes the newest, which keeps the stack short. */
  Length = 128,
  /** The end of the queue of a walk that always takes the newest. */
  None = 0,
}

export const stack = {
  slots: new Int32Array(Stack.Last + 1),
  /** How far away each is. */
  distances: new Float64Array(Stack.Last + 1),
} as const;
