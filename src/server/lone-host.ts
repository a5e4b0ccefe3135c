import type { Party, World } from '../index.js';
import { Broadcast } from '../replication/broadcast.js';
import type { Host, LetterHandler, Tracker } from '../replication/host.js';
import { Describer } from '../replication/state.js';
import type { AnyEntity } from '../scene/entity.js';
import type { AnyScope } from '../scene/scope.js';

export const randomName = () => crypto.getRandomValues(new BigUint64Array(2)).join('-');

/** They outlast a server, so that its clients can go on with the next. */
const names = new WeakMap<World | AnyScope, string>();

function nameOf(thing: World | AnyScope): string {
  const name = names.get(thing) ?? randomName();
  names.set(thing, name);
  return name;
}

export class LoneTracker implements Tracker {
  readonly id: number;
  readonly party: Party | null;

  constructor(readonly entity: AnyEntity) {
    this.id = entity.id;
    this.party = entity.party;
  }

  get scope(): AnyScope {
    return this.entity.home;
  }

  release(): void {}
}

/** The host of a world that is all in one process. Its letters arrive at once. */
export class LoneHost implements Host {
  readonly address = 0;
  readonly broadcast: Broadcast;
  private handler: LetterHandler<never> | null = null;

  constructor(
    readonly world: World,
    onError: (error: unknown) => void,
  ) {
    // The describer reports in the middle of a step, where the game's code must not run.
    const report = (error: unknown) => world.scene.calls.post({ receive: () => onError(error) }, 0, null);
    this.broadcast = new Broadcast(world, { describer: new Describer(false, report) });
  }

  get worldId(): string {
    return nameOf(this.world);
  }

  keyOf(scope: AnyScope): string {
    return nameOf(scope);
  }

  findScope(id: string): AnyScope | undefined {
    return this.world.scope<2 | 3>(id);
  }

  ownerOf(): number {
    return this.address;
  }

  async seekScope(): Promise<undefined> {}

  async seek(): Promise<undefined> {}

  isRevived(): boolean {
    return false;
  }

  trackHere(target: AnyEntity | number): Tracker | undefined {
    if (typeof target !== 'number') return target.gone ? undefined : new LoneTracker(target);
    for (const scope of this.world.scopes) {
      const entity = scope.entities.find(({ id }) => id === target);
      if (entity !== undefined) return new LoneTracker(entity);
    }
    return undefined;
  }

  sendToOwner<Letter>(tracker: Tracker, letter: Letter): void {
    this.handler?.(letter as never, (tracker as LoneTracker).entity);
  }

  sendTo<Letter>(_address: number, letter: Letter): void {
    this.handler?.(letter as never, null);
  }

  onLetter<Letter>(handler: LetterHandler<Letter>): () => void {
    this.handler = handler;
    return () => {
      this.handler = null;
    };
  }

  onStop(): () => void {
    return () => {};
  }
}
