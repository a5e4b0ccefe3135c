// Numbers for hot code. They are `const enum`s, since V8 loads and checks an imported constant at every use.

export const enum Index {
  /** Masking an index with this tells V8 that adding to it cannot overflow, which spares each read a check. */
  Any = 0x3fffffff,
}

export const enum Pace {
  /** Stands for 1 / 0 along an axis that a cast does not move on. A true infinity would breed NaN. */
  Still = 1e30,
}

export const enum Spare {
  /** A quick test that rules shapes out takes them this much too large, so that no touch is lost to rounding. */
  Metres = 1e-7,
}
