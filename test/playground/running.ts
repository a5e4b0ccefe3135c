import { afterAll, beforeAll, expect, vi } from 'vitest';
import { startPlayground } from '../../playground/server/start.js';
import { turn, vec, Y } from '../support/math.js';

export const PATIENT = { timeout: 40_000, interval: 20 };

/** Runs the playground for the suite that calls this. An error on a worker fails the suite. */
export function usePlayground() {
  let game: Awaited<ReturnType<typeof startPlayground>>;
  const errors = vi.spyOn(console, 'error');
  beforeAll(async () => {
    game = await startPlayground();
  }, 60_000);
  afterAll(async () => {
    await game?.close();
    expect(errors.mock.calls).toEqual([]);
  }, 60_000);

  return {
    get game() {
      return game;
    },
    /** Moves an entity that the first worker owns, facing `degrees` to the left of −z. */
    place(id, [x, y, z], degrees = 0) {
      game.outdoors.entity(id).teleport(vec(x, y, z), turn(Y, (degrees * Math.PI) / 180));
    },
  };
}
