export type { Bus, Entry, Files, Log, LogEntry, Messages, Table, Unsubscribe } from './bus/bus.js';
export { memoryBus } from './bus/memory-bus.js';
export type { ExactQueries } from './exact/exact-queries.js';
export type { WorkerOptions } from './options.js';
export { startWorker } from './start-worker.js';
export type { Worker, WorkerEvents, WorkerStats } from './worker.js';
