// Module-level scratch still points at the last mesh or hull that it worked on. Clearing it after every use would slow
// the queries, so it is cleared whenever a world is collected. That happens between tasks, never in the middle of a call.

/** Something that can let go of the shapes that it points at. */
interface Releasable {
  release(): void;
}

const everything: Releasable[] = [];
const collected = new FinalizationRegistry(() => {
  for (const each of everything) each.release();
});

/** Marks an object as module-level scratch. */
export function scratch<T extends Releasable>(object: T): T {
  everything.push(object);
  return object;
}

export function releaseScratchAfter(world: object): void {
  collected.register(world, undefined);
}

/**
 * Gives a set of doubles a layout of its own. A literal shares one with any of the game's that starts with the same key, and V8
 * then boxes its numbers.
 */
export const ownLayout = <Fields extends object>(fields: Fields): Fields => Object.assign(new (class {})(), fields);
