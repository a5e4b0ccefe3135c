// Letters to entities. Each goes to the owner of the scope where its entity was last seen, and follows it from there.
import { packValue, unpackValue } from '../../replication/encoding.js';
import { forgetBefore } from '../../replication/expiry.js';
import type { Postage } from '../../replication/host.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { SceneObserver } from '../../scene/observer.js';
import type { AnyScope } from '../../scene/scope.js';
import { Courier } from '../bus/courier.js';
import type { Post, Route } from '../bus/post.js';
import type { Context } from '../context.js';
import type { Ownership } from '../ownership/ownership.js';
import type { Census } from './census.js';
import { type Locator, MEMORY_MS } from './locator.js';

/** A letter that has been passed on this often with no later word of its entity is chasing one that no longer exists. */
const MAX_HOPS = 16;
/** How long (ms) a letter waits for an entity that should be on its way here. */
const ARRIVAL_MS = 1000;
/** How often a worker that is stopping tries to leave its letters to another, which may be stopping too. */
const MAX_BEQUESTS = 3;

/** Who a letter is from: the game, the server for a client, or a volume that switches its target. */
export type Purpose = 'game' | 'client' | 'switch';

interface Letter extends Postage {
  readonly purpose: Purpose;
  readonly id: number;
  /** Empty while its entity is being looked for. */
  readonly scope: string;
  readonly body: Uint8Array | null;
  readonly hops: number;
  /** That of the move which took its entity to `scope`, if a worker that passed it on knew of one. */
  readonly stamp?: number;
}

export class Mail implements SceneObserver {
  onLetter: (purpose: Purpose, body: unknown, entity: AnyEntity | null) => void = () => {};
  /** Those that the game has just destroyed, oldest first. Their clients' workers do not know that yet. */
  private readonly dead = new Map<number, { readonly entity: AnyEntity; readonly since: number }>();
  private waiting: { readonly letter: Letter; readonly since: number }[] = [];
  /** The ids that they are for. A new letter for one of these must not overtake them. */
  private readonly waitingIds = new Set<number>();
  /** Those sent from here that have yet to be given a scope. */
  private readonly unaddressed = new Set<Letter>();
  /** When a client last wrote to each entity that turned out to be nowhere, as after a crash. */
  private readonly missing = new Map<number, number>();
  private readonly courier: Courier<Letter>;
  /** Those for a worker itself, which no other could take. */
  private readonly notes: Route<Pick<Letter, 'purpose' | 'body'>>;

  constructor(
    private readonly context: Context,
    private readonly census: Census,
    private readonly ownership: Ownership,
    private readonly locator: Locator,
    post: Post,
  ) {
    this.notes = post.route('note', (note) => this.open(note, null));
    this.courier = new Courier(
      post,
      context.address,
      (letter) => this.receive(letter),
      (returned) => {
        const later = this.waiting.splice(0);
        for (const letter of returned) this.hold(letter);
        this.waiting = this.waiting.concat(later);
      },
    );
  }

  entityChanged(entity: AnyEntity): void {
    if (entity.gone && !entity.scene.mirroring) this.dead.set(entity.id, { entity, since: performance.now() });
  }

  /** Sends to an entity, which is looked for everywhere if there is no word of its `scope`. */
  send(purpose: Purpose, id: number, scope: AnyScope | null, value: unknown, postage: Postage = {}): void {
    const letter = {
      purpose,
      id,
      scope: scope?.id ?? '',
      body: packValue(value, () => 'message'),
      hops: 0,
      ...postage,
    };
    if (letter.lastOwner === undefined || !this.courier.send(letter.lastOwner, letter)) this.dispatch(letter);
  }

  private receive(letter: Letter): void {
    if (letter.lastOwner === this.context.address) this.open(letter, null);
    else if (!letter.scope) this.dispatch(letter);
    else if (!this.deliver(letter)) this.hold(letter);
  }

  private dispatch(draft: Letter): void {
    const { id } = draft;
    const post = (scope: string | undefined) => {
      if (!this.unaddressed.delete(draft) || scope === undefined) return;
      const letter = { ...draft, scope };
      if (!this.deliver(letter) && (this.waitingIds.has(id) || !this.passOn(letter))) this.hold(letter);
    };
    this.unaddressed.add(draft);
    this.context.waits.run(
      draft.scope
        ? Promise.resolve(draft.scope).then(post)
        : this.locator.locate(id).then((found) => post(found?.scopeId ?? this.locator.lastSeen(id))),
    );
  }

  sendToWorker(purpose: Purpose, address: number, value: unknown): void {
    this.notes.send(address, { purpose, body: packValue(value, () => 'message') });
  }

  /** Call as the worker starts to stop, and again once its scopes are free. */
  refuse(): void {
    this.courier.close();
  }

  /** Leaves the letters that are still here to another worker, which holds them until their scopes have owners. */
  async bequeath(): Promise<void> {
    const { courier } = this;
    await courier.settle();
    // The heir makes the searches anew, since the owner that they wait for may not start until this worker has stopped.
    for (const letter of this.unaddressed) this.hold(letter);
    this.unaddressed.clear();
    for (let tries = 0; tries < MAX_BEQUESTS && this.waiting.length > 0; tries++) {
      const heir = await courier.findHeir();
      if (heir === undefined) return;
      this.waiting = this.waiting.filter(({ letter }) => !courier.send(heir, this.readdress(letter)));
      await courier.settle();
    }
  }

  /** Hands over the letters whose entities have come. */
  deliverWaiting(): void {
    if (this.waiting.length === 0) return;
    for (const item of this.waiting.splice(0)) if (!this.deliver(item.letter)) this.waiting.push(item);
  }

  /** Call once a tick, even one with no step. By then the journal has had time to say where the rest should go. */
  update(): void {
    const now = performance.now();
    if (this.locator.forgetOldMoves(now)) {
      for (const [id, since] of this.missing) if (now > since + MEMORY_MS) this.missing.delete(id);
    }
    forgetBefore(this.dead, now - ARRIVAL_MS);
    this.courier.forgetOld();
    if (this.waitingIds.size === 0) return;
    this.deliverWaiting();
    this.waitingIds.clear();
    for (const item of this.waiting.splice(0)) {
      const { letter } = item;
      const since = letter.isVital && this.ownership.isOverdue ? now : item.since;
      if (this.passOn(letter)) continue;
      const isForHere = this.isForHere(letter);
      const isLate =
        now >= since + (isForHere && !this.isAwaited(letter) ? ARRIVAL_MS : 2 * this.context.settings.leaseMs);
      if (isLate && isForHere && letter.purpose === 'client') this.missing.set(letter.id, now);
      if (!this.deliverWithoutEntity(letter) && !isLate) this.hold(letter, since);
    }
  }

  /** A letter can be here before the journal's word of the move that it follows, and must not go back by an older one. */
  private destinationOf({ id, scope, stamp }: Letter): AnyScope | undefined {
    return this.context.world.scope<2 | 3>(this.locator.lastSeen(id, stamp) ?? scope);
  }

  /** Whether no other worker could take a letter: its scope is this one's, or has been destroyed. */
  private isForHere(letter: Letter): boolean {
    return this.destinationOf(letter)?.remote !== true && !this.ownership.isOverdue;
  }

  /** Whether its entity is known to be on its way, which a slow bus can draw out. */
  private isAwaited(letter: Letter): boolean {
    const hasMoved = (letter.stamp ?? this.locator.stampOf(letter.id)) !== undefined;
    return hasMoved && this.destinationOf(letter) !== undefined;
  }

  /** The game must go on hearing a client whose entity is nowhere, if only to give it another. */
  private deliverWithoutEntity(letter: Letter): boolean {
    if (letter.purpose !== 'client' || !this.missing.has(letter.id) || !this.isForHere(letter)) return false;
    this.missing.set(letter.id, performance.now());
    this.open(letter, null);
    return true;
  }

  private deliver(letter: Letter): boolean {
    const { purpose, id } = letter;
    const dead = purpose === 'client' ? this.dead.get(id)?.entity : undefined;
    const entity = this.census.find(id) ?? dead;
    if (entity === undefined || this.ownership.isOverdue) return false;
    this.missing.delete(id);
    this.open(letter, entity);
    return true;
  }

  private open({ purpose, body }: Pick<Letter, 'purpose' | 'body'>, entity: AnyEntity | null): void {
    this.context.guard(() => this.onLetter(purpose, unpackValue(body), entity));
  }

  private passOn(letter: Letter): boolean {
    const scope = this.destinationOf(letter);
    const owner = scope?.remote ? this.ownership.ownerOf(scope) : undefined;
    if (owner === undefined || owner === this.context.address) return false;
    const onward = this.readdress(letter);
    return onward.hops > MAX_HOPS || this.courier.send(owner, onward);
  }

  /** The letter as it goes on, with this worker's word of its entity if that is later. */
  private readdress(letter: Letter): Letter {
    const scope = this.destinationOf(letter)?.id ?? letter.scope;
    const stamp = this.locator.stampOf(letter.id) ?? 0;
    return stamp > (letter.stamp ?? 0)
      ? { ...letter, scope, stamp, hops: 0 }
      : { ...letter, scope, hops: letter.hops + 1 };
  }

  private hold(letter: Letter, since = performance.now()): void {
    this.waiting.push({ letter, since });
    this.waitingIds.add(letter.id);
  }
}
