/** The colours of a debug view, for a legend. */
export const DEBUG_COLORS = Object.freeze({
  scenery: '#9fb0c8',
  body: '#f2b45c',
  volume: '#5fe0a0',
  openFace: '#4cc9ff',
  closedFace: '#ff6b6b',
  band: '#8f7cf0',
  /** A cast's first leg. */
  cast: '#ffe45e',
  /** Its later legs. */
  ThroughPortal: '#4cf0ff',
  /** The rest colour its end, and `Rewound` also its last leg. */
  Aperture: '#ff6b6b',
  DepthLimit: '#ff9d3c',
  Truncated: '#8f7cf0',
  Rewound: '#ff7ce0',
  StartedInside: '#ffffff',
});
