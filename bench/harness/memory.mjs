// Memory, as JavaScript sees it. What an engine allocates inside WebAssembly is not counted.
import { setImmediate } from 'node:timers/promises';
import { GCProfiler, getHeapStatistics } from 'node:v8';

function heapTraffic(action) {
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  action();
  let bytes = getHeapStatistics().used_heap_size - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return bytes;
}

/** The heap bytes that `action` allocates, collected meanwhile or not, less those of measuring. */
export function garbageOf(action) {
  globalThis.gc({ type: 'minor' });
  const overhead = heapTraffic(() => {});
  return Math.max(0, heapTraffic(action) - overhead);
}

async function liveBytes() {
  // Array buffers are freed in the background, and now and then a sample counts a page that is not in use.
  let least = Infinity;
  for (let sample = 0; sample < 5; sample++) {
    await setImmediate();
    globalThis.gc();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    least = Math.min(least, heapUsed + arrayBuffers);
  }
  return least;
}

const held = new Set();

/** How far `action` grows the heap and the array buffers, while what it returns is still in use. */
export async function bytesKeptBy(action) {
  const before = await liveBytes();
  held.add(await action());
  const after = await liveBytes();
  held.clear();
  return after - before;
}
