// Measures of the heap, for scripts that run in a process of their own.
import assert from 'node:assert/strict';
import { GCProfiler, getHeapStatistics } from 'node:v8';

/** Long enough that the 600 bytes which measuring itself takes hardly count. */
export const BATCH = 8192;

/** What the heap grew by, and what collections took out of it meanwhile. */
function bytesAllocatedBy(run) {
  globalThis.gc({ type: 'minor' });
  const profiler = new GCProfiler();
  profiler.start();
  let bytes = -getHeapStatistics().used_heap_size;
  run();
  bytes += getHeapStatistics().used_heap_size;
  for (const { beforeGC, afterGC } of profiler.stop().statistics)
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  return bytes;
}

/** The garbage of each of the `calls` that `runBatch` makes, once warm. Rare paths take many batches to warm up. */
export function bytesPerCall(runBatch, calls = BATCH) {
  const kept = [];
  const control = bytesAllocatedBy(() => {
    for (let index = 0; index < BATCH; index++) kept[index % 64] = { index };
  });
  assert.ok(control / BATCH > 10, 'a loop that does allocate was not seen to');
  let least = Infinity;
  for (let attempt = 0; attempt < 20 && least >= 0.9; attempt++)
    least = Math.min(least, Math.abs(bytesAllocatedBy(runBatch)) / calls);
  return least;
}

/** The bytes that survive collection. */
export function retained() {
  // Array buffers that one collection finds dead are only given back by the next.
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
