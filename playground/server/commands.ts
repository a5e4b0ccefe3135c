import { z } from 'zod';
import type { Command } from '../common/messages.js';
import { MAX_WAITING, TICK_RATE } from '../common/rules.js';

const within = (limit: number) => z.number().min(-limit).max(limit);

/** All that a client may send. */
export const commandList: z.ZodType<Command[]> = z
  .array(
    z.object({
      serial: z.int().positive(),
      forward: within(1),
      right: within(1),
      turn: within(2 * Math.PI),
      pitch: within(Math.PI / 2),
      jump: z.boolean(),
      use: z.boolean().optional(),
      fire: z.object({ tick: z.number(), compensate: z.boolean(), exact: z.boolean() }).optional(),
    }),
  )
  .max(MAX_WAITING);

/** A player's commands. It is plain data, so that it goes with the player from worker to worker. */
export interface Inbox {
  waiting: Command[];
  /** The serial of the latest one played. */
  played: number;
  /** The tick that it has been played up to. At one command a tick, sending more makes nobody faster. */
  clock: number;
}

/** Messages can change order around a handover. With this many waiting, a missing one counts as lost. */
const PATIENCE = TICK_RATE / 2;
/** A little under 1, so that no queue builds up for a client whose clock runs fast. */
const TICKS_EACH = 0.99;

export function receive(inbox: Inbox, commands: Command[]): void {
  const bySerial = new Map([...commands, ...inbox.waiting].map((command) => [command.serial, command]));
  const all = [...bySerial.values()].filter(({ serial }) => serial > inbox.played);
  inbox.waiting = all.sort((a, b) => a.serial - b.serial).slice(0, MAX_WAITING);
}

export function takeNext(inbox: Inbox, tick: number): Command | undefined {
  const { waiting } = inbox;
  const isDue = waiting[0]?.serial === inbox.played + 1 || waiting.length > PATIENCE;
  if (!isDue || inbox.clock + TICKS_EACH > tick) return undefined;
  inbox.clock = Math.max(inbox.clock, tick - MAX_WAITING) + TICKS_EACH;
  inbox.played = waiting[0].serial;
  return waiting.shift();
}
