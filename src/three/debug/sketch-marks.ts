import { Vector3 } from 'three';
import { HitFlags } from '../../index.js';
import type { FaceFrame } from '../faces.js';
import { type CastRecord, flagNames } from './cast-record.js';
import { DEBUG_COLORS } from './colors.js';
import type { Sketch } from './sketch.js';

/** A face's rim is drawn this share of its size around and before it, clear of its wall and of the view through it. */
const RIM_GAP = 0.015;
/** The length of a hit's normal, as a share of its cast's, so that it suits pixels as well as metres. */
const NORMAL_SHARE = 0.05;
const AROUND = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
  [-1, -1],
];

const pointOn = ({ frame }: FaceFrame, x: number, y: number, z: number) => new Vector3(x, y, z).applyMatrix4(frame);
const loop = (face: FaceFrame, x: number, y: number, z: number) =>
  AROUND.map(([i, j]) => pointOn(face, i * x, j * y, z));

/** Its rim, and an arrow that shows the way in. */
export function sketchFace(sketch: Sketch, face: FaceFrame, isOpen: boolean): void {
  const { halfWidth, halfHeight } = face.portal;
  const color = isOpen ? DEBUG_COLORS.openFace : DEBUG_COLORS.closedFace;
  const ahead = (x: number, z: number) => pointOn(face, x * halfWidth, -0.98 * halfHeight, z * halfWidth);
  sketch.line(color, ...loop(face, (1 + RIM_GAP) * halfWidth, (1 + RIM_GAP) * halfHeight, -RIM_GAP * halfWidth));
  sketch.line(color, ahead(0, -0.8), ahead(0, -0.1));
  sketch.line(color, ahead(-0.2, -0.35), ahead(0, -0.1), ahead(0.2, -0.35));
}

export function sketchBand(sketch: Sketch, face: FaceFrame, depth: number): void {
  const { halfWidth, halfHeight, dimensions } = face.portal;
  const [front, back] = [-depth, depth].map((z) =>
    loop(face, halfWidth + depth, dimensions === 2 ? 0 : halfHeight + depth, z),
  );
  sketch.line(DEBUG_COLORS.band, ...front);
  sketch.line(DEBUG_COLORS.band, ...back);
  for (let i = 0; i < 4; i++) sketch.line(DEBUG_COLORS.band, front[i], back[i]);
}

/** The legs of a cast that lie in one scope, and its end in the colour of its weightiest flag. */
export function sketchCast(sketch: Sketch, { legs, flags, contact }: CastRecord, scopeId: string): void {
  const length = legs.reduce((sum, { from, to }) => sum + new Vector3().copy(from).distanceTo(to), 0);
  legs.forEach(({ scope, from, to }, index) => {
    if (scope !== scopeId) return;
    const isLast = index === legs.length - 1;
    const color = DEBUG_COLORS[isLast && flags & HitFlags.Rewound ? 'Rewound' : index > 0 ? 'ThroughPortal' : 'cast'];
    sketch.line(color, from, to);
    if (!isLast) sketch.dot(DEBUG_COLORS.ThroughPortal, to);
    if (!isLast || !contact) return;
    const ending = flagNames(flags & ~(HitFlags.ThroughPortal | HitFlags.Rewound)).at(-1);
    const endColor = ending ? DEBUG_COLORS[ending] : color;
    const tip = new Vector3().copy(contact.normal).multiplyScalar(NORMAL_SHARE * length);
    sketch.dot(endColor, contact.point);
    sketch.line(endColor, contact.point, tip.add(contact.point));
  });
}
