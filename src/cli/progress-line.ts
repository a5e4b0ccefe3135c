import type { Progress } from '../level/index.js';
import { printable } from '../level/printable.js';
import type { Output } from './terminal.js';

/** A load that ends sooner than this shows no line. */
const QUIET_MS = 250;
const REDRAW_MS = 100;
/** One large mesh is built in a single call, during which nothing can be drawn, so large files show the line at once. */
const LARGE_FILE_BYTES = 2 ** 21;
const ERASE_LINE = '\r\u001b[K';
const DEFAULT_COLUMNS = 80;

/** Runs `work` with a line that shows its progress, if the output is a terminal, and erases the line afterwards. */
export async function withProgressLine<T>(
  output: Output,
  work: (onProgress?: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  if (!output.isTTY) return work();
  let latest: Progress | undefined;
  let drawn: Progress | undefined;
  let nextDraw = Date.now() + QUIET_MS;
  const draw = () => {
    if (!latest || Date.now() < nextDraw) return;
    const { stage, file, done, total } = latest;
    const share = total ? ` ${Math.min(Math.floor((100 * done) / total), 100)}%` : '';
    // A line that wraps cannot be erased.
    const line = printable(`${stage}${share} ${file}`).slice(0, (output.columns || DEFAULT_COLUMNS) - 1);
    output.write(ERASE_LINE + line);
    drawn = latest;
    nextDraw = Date.now() + REDRAW_MS;
  };

  // Work that waits lets the timer draw, and work that computes draws as it reports.
  const timer = setInterval(draw, REDRAW_MS);
  try {
    return await work((progress) => {
      const isLarge = progress.stage === 'reading' && (progress.total ?? 0) >= LARGE_FILE_BYTES;
      if (drawn ? drawn.stage !== progress.stage : isLarge) nextDraw = 0;
      latest = progress;
      draw();
    });
  } finally {
    clearInterval(timer);
    if (drawn) output.write(ERASE_LINE);
  }
}
