import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { onTestFinished, vi } from 'vitest';

export const bytes = (text) => new TextEncoder().encode(text);
export const text = (value) => value && new TextDecoder().decode(value);
export const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 5 });
export const isSame = (a, b) => Buffer.compare(a, b) === 0;

/** Bytes in which a misplaced chunk shows. */
export function pattern(length, seed = 0) {
  const value = new Uint8Array(length);
  for (let i = 0; i < length; i++) value[i] = (i + seed) % 251;
  return value;
}

/** Subscribes, and waits until other connections can reach the subscription. */
export async function listen(bus, topic) {
  const heard = [];
  bus.messages.subscribe(topic, (value) => heard.push(value));
  await bus.now();
  return heard;
}

export async function watched(table) {
  const entries = [];
  await table.watch(({ key, value, revision }) => entries.push([key, text(value), revision]));
  return entries;
}

export async function followed(log) {
  const entries = [];
  await log.follow(({ topic, value, sequence }) => entries.push([topic, text(value), sequence]));
  return entries;
}

/** A plain client, to look at the server as its operator would. */
export async function connectBare(server, timeout = 5000) {
  const nats = await connect({ servers: server.url });
  onTestFinished(() => nats.close());
  return { nats, manager: await jetstreamManager(nats, { timeout, checkAPI: false }) };
}

export async function findStream(manager, part) {
  return (await manager.streams.names().next()).find((name) => name.endsWith(part));
}
