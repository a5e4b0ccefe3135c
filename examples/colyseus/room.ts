// A room that judges each shot by what its shooter saw.
import { type Client, Room } from '@colyseus/core';
import { createHit, type Entity, type Vector, World } from 'portalcast';
import { Arena, HEAD, Player, TICK_RATE } from './state.js';

/** How many ticks a laggy or lying client may reach back. Queries clamp to the history that is kept. */
const MAX_REWIND = 0.5 * TICK_RATE;

export class ArenaRoom extends Room<{ state: Arena }> {
  override state = new Arena();
  private readonly world = new World({ tickRate: TICK_RATE, historyTicks: MAX_REWIND });
  private readonly arena = this.world.createScope('arena');
  private readonly entities = new Map<string, Entity>();
  private readonly hit = createHit();

  override onCreate() {
    this.maxMessagesPerSecond = 60;
    const runner = this.spawn('runner', { x: 0, y: 0.9, z: 10 });
    this.onMessage('shoot', (client, shot) => client.send('result', this.shoot(client, shot)));
    this.setFixedTimestep(() => {
      const angle = (0.8 * this.world.tick) / TICK_RATE;
      runner.moveTo({ x: 10 * Math.sin(angle), y: 0.9, z: 10 * Math.cos(angle) });
      this.world.step();
      this.publish();
    }, TICK_RATE);
  }

  override onJoin({ sessionId }: Client) {
    this.spawn(sessionId, { x: this.clients.length - 1, y: 0.9, z: 0 });
  }

  override onLeave({ sessionId }: Client) {
    this.entities.get(sessionId)?.destroy();
    this.entities.delete(sessionId);
    this.state.players.delete(sessionId);
  }

  private spawn(name: string, position: Vector): Entity {
    const entity = this.arena.createEntity({ name, position, body: 'character' });
    entity.addCollider({ shape: { type: 'capsule', radius: 0.3, halfHeight: 0.25 }, data: 'body' });
    entity.addCollider({ shape: { type: 'sphere', radius: 0.15 }, position: { x: 0, y: HEAD, z: 0 }, data: 'head' });
    this.entities.set(name, entity);
    this.state.players.set(name, new Player(position));
    return entity;
  }

  private publish() {
    this.state.tick = this.world.tick;
    for (const [name, { position }] of this.entities) this.state.players.get(name)?.assign(position);
  }

  /** A shot is `[x, y, z, tick]`: the aim, and the tick that the client was drawing. Returns the part hit, if any. */
  private shoot({ sessionId }: Client, shot: unknown): unknown {
    const shooter = this.entities.get(sessionId);
    if (!shooter || !Array.isArray(shot) || shot.length !== 4 || !shot.every(Number.isFinite)) return null;
    const [x, y, z, tick] = shot;
    if (x === 0 && y === 0 && z === 0) return null;

    // The server knows where the shooter is. Only the others are rewound.
    const { hit, world } = this;
    const eye = { ...shooter.position, y: shooter.position.y + HEAD };
    if (!world.queries.raycast(shooter, shooter.scope, eye, { x, y, z }, 100, hit, { tick })) return null;
    // The past also holds those who have left since.
    const victim = hit.entity && this.state.players.get(hit.entity.name);
    if (!victim) return null;
    victim.wounds++;
    return hit.collider?.data;
  }
}
