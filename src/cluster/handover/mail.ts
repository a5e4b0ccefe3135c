// Letters to entities. Each goes to the owner of the scope where its entity was last seen, and follows it from there.
import { packValue, unpackValue } from '../../replication/encoding.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { SceneObserver } from '../../scene/observer.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Post, Route } from '../bus/post.js';
import type { Context } from '../context.js';
import type { Ownership } from '../ownership/ownership.js';
import type { Census } from './census.js';
import { type Locator, MEMORY_MS } from './locator.js';

/** A letter that has been passed on this often with no later word of its entity is chasing one that no longer exists. */
const MAX_HOPS = 16;
/** How long (ms) a letter waits for an entity that should be on its way here. */
const ARRIVAL_MS = 1000;

/** Who a letter is from: the game, the server for a client, or a volume that switches its target. */
export type Purpose = 'game' | 'client' | 'switch';

interface Letter {
  readonly purpose: Purpose;
  /** 0 for a letter to the worker itself. */
  readonly id: number;
  readonly scope: string;
  readonly body: Uint8Array | null;
  readonly hops: number;
  /** The tick at which its entity went to `scope`, if a worker that passed it on knew that to have just happened. */
  readonly movedAt?: number;
}

export class Mail implements SceneObserver {
  onLetter: (purpose: Purpose, body: unknown, entity: AnyEntity | null) => void = () => {};
  /** Those that the game has just destroyed, oldest first. Their clients' workers do not know that yet. */
  private readonly dead = new Map<number, { readonly entity: AnyEntity; readonly since: number }>();
  private waiting: { readonly letter: Letter; readonly since: number }[] = [];
  /** When a client last wrote to each entity that turned out to be nowhere, as after a crash. */
  private readonly missing = new Map<number, number>();
  private readonly letters: Route<Letter>;

  constructor(
    private readonly context: Context,
    private readonly census: Census,
    private readonly ownership: Ownership,
    private readonly locator: Locator,
    post: Post,
  ) {
    this.letters = post.route('letter', (letter) => this.deliver(letter) || this.hold(letter));
  }

  entityChanged(entity: AnyEntity): void {
    if (entity.gone && !entity.scene.mirroring) this.dead.set(entity.id, { entity, since: performance.now() });
  }

  /** Sends to an entity, which is looked for everywhere if there is no word of its `scope`. */
  send(purpose: Purpose, id: number, scope: AnyScope | null, value: unknown): void {
    const body = packValue(value, () => 'message');
    const post = (scopeId: string | undefined) => {
      const letter = { purpose, id, scope: scopeId as string, body, hops: 0 };
      if (scopeId !== undefined && !this.deliver(letter) && !this.passOn(letter)) this.hold(letter);
    };
    this.context.waits.run(
      scope ? Promise.resolve(scope.id).then(post) : this.locator.locate(id).then((found) => post(found?.scopeId)),
    );
  }

  sendToWorker(purpose: Purpose, address: number, value: unknown): void {
    this.letters.send(address, { purpose, id: 0, scope: '', body: packValue(value, () => 'message'), hops: 0 });
  }

  /** Hands over the letters whose entities have come. */
  deliverWaiting(): void {
    if (this.waiting.length === 0) return;
    for (const item of this.waiting.splice(0)) if (!this.deliver(item.letter)) this.waiting.push(item);
  }

  /** Call once a tick. By then the journal has had time to say where the rest should go. */
  update(): void {
    const now = performance.now();
    if (this.locator.forgetOldMoves(now)) {
      for (const [id, since] of this.missing) if (now > since + MEMORY_MS) this.missing.delete(id);
    }
    for (const [id, { since }] of this.dead) {
      if (now < since + ARRIVAL_MS) break;
      this.dead.delete(id);
    }
    if (this.waiting.length === 0) return;
    this.deliverWaiting();
    for (const item of this.waiting.splice(0)) {
      const { letter, since } = item;
      if (this.passOn(letter)) continue;
      const isForHere = this.isForHere(letter);
      const isLate =
        now >= since + (isForHere && !this.isAwaited(letter) ? ARRIVAL_MS : 2 * this.context.settings.leaseMs);
      if (isLate && isForHere && letter.purpose === 'client') this.missing.set(letter.id, now);
      if (!this.deliverWithoutEntity(letter) && !isLate) this.waiting.push(item);
    }
  }

  /** A letter can be here before the journal's word of the move that it follows, and must not go back by an older one. */
  private destinationOf({ id, scope, movedAt }: Letter): AnyScope | undefined {
    return this.context.world.scope<2 | 3>(this.locator.lastSeen(id, movedAt) ?? scope);
  }

  /** Whether no other worker could take a letter: its scope is this one's, or has been destroyed. */
  private isForHere(letter: Letter): boolean {
    return this.destinationOf(letter)?.remote !== true && !this.ownership.isOverdue;
  }

  /** Whether its entity is known to be on its way, which a slow bus can draw out. */
  private isAwaited(letter: Letter): boolean {
    const hasMoved = (letter.movedAt ?? this.locator.movedAt(letter.id)) !== undefined;
    return hasMoved && this.destinationOf(letter) !== undefined;
  }

  /** The game must go on hearing a client whose entity is nowhere, if only to give it another. */
  private deliverWithoutEntity(letter: Letter): boolean {
    if (letter.purpose !== 'client' || !this.missing.has(letter.id) || !this.isForHere(letter)) return false;
    this.missing.set(letter.id, performance.now());
    return this.deliver({ ...letter, id: 0 });
  }

  private deliver({ purpose, id, body }: Letter): boolean {
    const dead = purpose === 'client' ? this.dead.get(id)?.entity : undefined;
    const entity = id === 0 ? null : (this.census.find(id) ?? dead);
    if (entity === undefined || (entity !== null && this.ownership.isOverdue)) return false;
    this.missing.delete(id);
    this.context.guard(() => this.onLetter(purpose, unpackValue(body), entity));
    return true;
  }

  private passOn(letter: Letter): boolean {
    const scope = this.destinationOf(letter);
    const owner = scope?.remote ? this.ownership.ownerOf(scope) : undefined;
    if (!scope || owner === undefined || owner === this.context.address) return false;
    const onward = { ...letter, scope: scope.id, hops: letter.hops + 1 };
    const movedAt = this.locator.movedAt(letter.id) ?? -1;
    if (movedAt > (letter.movedAt ?? -1)) this.letters.send(owner, { ...onward, movedAt, hops: 0 });
    else if (letter.hops < MAX_HOPS) this.letters.send(owner, onward);
    return true;
  }

  private hold(letter: Letter): void {
    this.waiting.push({ letter, since: performance.now() });
  }
}
