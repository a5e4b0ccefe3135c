// Prints what the log and the shared table give, and closes its bus at the entry named "last" or on SIGTERM.
import { natsBus } from '../../src/nats/index.js';

const bus = await natsBus({ servers: process.argv[2], pingInterval: Number(process.argv[3]) });
process.on('SIGTERM', () => bus.now().catch(() => bus.close()));
await bus.shared.watch(({ revision }) => console.log(`revision ${revision}`));
await bus.handovers.follow(({ topic, sequence }) => {
  console.log(`sequence ${sequence}`);
  if (topic !== 'last') return;
  bus.messages.publish('farewell', new Uint8Array(3_000_000));
  void bus.close();
});
console.log('ready');
