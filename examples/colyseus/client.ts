// A client that draws others a little in the past, as games do, and shoots at what it draws.
import { Client } from '@colyseus/sdk';
import { Arena } from './state.js';

export async function join(url: string, target: string) {
  const room = await new Client(url).joinOrCreate('arena', {}, Arena);

  // The target in the two latest updates.
  const seen: { tick: number; x: number; y: number; z: number }[] = [];
  await new Promise<void>((ready) =>
    room.onStateChange(({ tick, players }) => {
      const player = players.get(target);
      if (!player || tick === seen.at(-1)?.tick) return;
      if (seen.push({ tick, x: player.x, y: player.y, z: player.z }) > 2) seen.shift();
      if (seen.length === 2) ready();
    }),
  );

  /** Where the target is drawn, `share` of the way between those updates. The tick is blended like the rest. */
  function drawn(share: number) {
    const blend = (key: keyof (typeof seen)[0]) => seen[0][key] + (seen[1][key] - seen[0][key]) * share;
    return { tick: blend('tick'), x: blend('x'), y: blend('y'), z: blend('z') };
  }

  const waiting: ((part: string | null) => void)[] = [];
  room.onMessage('result', (part) => waiting.shift()?.(part));

  return {
    /** Aims from head to head, and resolves to the part that the server says was hit. */
    shoot(compensated: boolean): Promise<string | null> {
      const me = room.state.players.get(room.sessionId);
      if (!me) throw new Error('not in the arena');
      const { x, y, z, tick } = drawn(Math.random());
      // A tick in the future is clamped to the server's present.
      room.send('shoot', [x - me.x, y - me.y, z - me.z, compensated ? tick : Number.MAX_SAFE_INTEGER]);
      return new Promise((resolve) => waiting.push(resolve));
    },
    leave: () => room.leave(),
  };
}
