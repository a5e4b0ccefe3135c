import { describe, expect, it } from 'vitest';
import { Say } from '../../src/replication/protocol.js';
import { Random, seeds } from '../support/random.js';
import { addBody, at, damage, join, run, town } from './support.js';

describe('a client that gets damaged messages', () => {
  it.each(seeds(3))('never throws, and closes with a reason if it can tell (seed %i)', async (seed) => {
    const random = new Random(seed);
    let closed = 0;
    for (let round = 0; round < 60; round++) {
      const { world, server, street, player, link } = town();
      const positions = [0, 0, 0, 1, 0, 0, 0, 1, 0];
      street
        .createEntity({ replicated: { a: [1] } })
        .addCollider({ shape: { type: 'mesh', positions, indices: [0, 1, 2] } });
      const client = await join(server);
      const reasons = [];
      client.on('disconnect', (reason) => reasons.push(reason));
      client.wire.alter = (bytes) => [bytes[0] !== Say.Bye && random.chance(0.15) ? damage(random, bytes) : bytes];
      const beforeStep = () => {
        player.moveTo(at(0, 0, world.tick));
        if (world.tick % 4 === 0) addBody(street, { parent: random.pick(street.entities) });
        if (world.tick === 9) link.close();
      };
      run(world, [client], 16, { beforeStep, frames: 1 });
      expect(reasons.length).toBe(client.state === 'connected' ? 0 : 1);
      for (const reason of reasons) expect(reason).toMatch(/^(damaged message from the server|malformed message): ./);
      expect(server.clients.length).toBe(1 - reasons.length);
      closed += reasons.length;
      client.close();
    }
    expect(closed).toBeGreaterThan(20);
  });
});
