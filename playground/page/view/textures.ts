// Every texture is drawn here. Most are grey, for a material's colour to tint.
import { CanvasTexture, MathUtils, RepeatWrapping, SRGBColorSpace } from 'three';

MathUtils.seededRandom(7);
/** The same on every page. */
export const random = (low: number, high: number) => MathUtils.lerp(low, high, MathUtils.seededRandom());

const grey = (lightness: number) => `hsl(0 0% ${lightness}%)`;

export function drawn(width: number, height: number, draw: (pen: CanvasRenderingContext2D) => void): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  draw(canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D);
  const settings = { colorSpace: SRGBColorSpace, wrapS: RepeatWrapping, wrapT: RepeatWrapping, anisotropy: 4 };
  return Object.assign(new CanvasTexture(canvas), settings);
}

/** Tiles, bricks or boards. Every other row is shifted by a share of a block. */
export function blocks(columns: number, rows: number, shift: number, joint: number): CanvasTexture {
  const [width, height] = [512 / columns, 512 / rows];
  return drawn(512, 512, (pen) => {
    pen.fillStyle = grey(joint);
    pen.fillRect(0, 0, 512, 512);
    for (let block = 0; block < columns * rows; block++) {
      const row = Math.floor(block / columns);
      const x = ((block % columns) + (row % 2) * shift) * width;
      pen.fillStyle = grey(random(92, 100));
      for (const left of [x, x - 512]) pen.fillRect(left + 1, row * height + 1, width - 2, height - 2);
    }
  });
}

/** Round patches of some colours on the first of them. It tiles. */
export function mottled(colors: string[], count: number, size: number): CanvasTexture {
  return drawn(512, 512, (pen) => {
    pen.fillStyle = colors[0];
    pen.fillRect(0, 0, 512, 512);
    for (let patch = 0; patch < count; patch++) {
      const [x, y, radius] = [random(size, 512 + size), random(size, 512 + size), random(size / 3, size)];
      pen.fillStyle = colors[patch % colors.length];
      for (const dx of [0, 512, 1024])
        for (const dy of [0, 512, 1024]) {
          pen.beginPath();
          pen.arc(x - dx, y - dy, radius, 0, 2 * Math.PI);
          pen.fill();
        }
    }
  });
}

export const crateSide = () =>
  drawn(128, 128, (pen) => {
    pen.fillStyle = '#6e4322';
    pen.fillRect(0, 0, 128, 128);
    for (let x = 0; x < 128; x += 21) {
      pen.fillStyle = `hsl(30 56% ${random(46, 54)}%)`;
      pen.fillRect(x + 1, 0, 19, 128);
    }
    const frame = new Path2D('M7 7H121V121H7ZL121 121');
    Object.assign(pen, { strokeStyle: '#6e4322', lineWidth: 19 }).stroke(frame);
    Object.assign(pen, { strokeStyle: '#e5ad68', lineWidth: 15 }).stroke(frame);
  });

/** Colours from top to bottom, each at its share of the way. */
export const gradient = (stops: [number, string][], width = 2) =>
  drawn(width, 256, (pen) => {
    const fade = pen.createLinearGradient(0, 0, 0, 256);
    for (const [share, color] of stops) fade.addColorStop(share, color);
    Object.assign(pen, { fillStyle: fade }).fillRect(0, 0, width, 256);
  });

export const glow = drawn(64, 64, (pen) => {
  const fade = pen.createRadialGradient(32, 32, 0, 32, 32, 32);
  for (const share of [0, 0.25, 0.5, 0.75, 1]) fade.addColorStop(share, `rgb(255 255 255 / ${(1 - share) ** 2})`);
  Object.assign(pen, { fillStyle: fade }).fillRect(0, 0, 64, 64);
});

/** Four times as wide as it is high. */
export const signboard = (title: string, caption: string) =>
  drawn(1024, 256, (pen) => {
    Object.assign(pen, { fillStyle: '#1b1938', textAlign: 'center' }).fillRect(0, 0, 1024, 256);
    Object.assign(pen, { strokeStyle: '#e8bd6d', lineWidth: 5 }).strokeRect(12, 12, 1000, 232);
    Object.assign(pen, { fillStyle: '#fff6e3', font: 'bold 104px system-ui, sans-serif' });
    pen.fillText(title.toUpperCase(), 512, 130, 940);
    Object.assign(pen, { fillStyle: '#ffd891', font: '54px system-ui, sans-serif' }).fillText(caption, 512, 208, 940);
  });
