/** Calls `draw` for each frame, with the seconds since the one before. A pause counts as no more than `longest`. */
export function everyFrame(longest: number, draw: (seconds: number, now: number) => void): void {
  let latest = performance.now();
  requestAnimationFrame(function frame(now) {
    const seconds = Math.min(Math.max(0, now - latest) / 1000, longest);
    latest = now;
    draw(seconds, now);
    requestAnimationFrame(frame);
  });
}
