/** What a quick test says. It settles the clear cases, and leaves mere touches and grazes to the full one. */
export const enum Verdict {
  Miss,
  Hit,
  Unsure,
}

/** Shapes that are this far (metres) from touching, or from not touching, are a clear case. */
export const enum Margin {
  Clear = 1e-6,
}
