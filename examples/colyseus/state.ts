// What the room and its clients share.
import { type SchemaType, schema, t } from '@colyseus/schema';

export const TICK_RATE = 60;
/** How far above a player's position the head is, which is also where shots start. */
export const HEAD = 0.7;

export const Player = schema(
  { x: t.float32(), y: t.float32(), z: t.float32(), wounds: t.uint32().default(0) },
  'Player',
);

/** `tick` is the tick of the poses. It is all that lag compensation adds to the state. */
export const Arena = schema({ tick: t.uint32().default(0), players: t.map(Player) }, 'Arena');
export type Arena = SchemaType<typeof Arena>;
