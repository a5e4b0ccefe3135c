import type { RigidBody } from '@dimforge/rapier3d-compat';
import { Way } from '../../history/path.js';
import { IDENTITY, Pose } from '../../math/pose.js';
import type { AnyEntity } from '../../scene/entity.js';
import { rootOf } from '../../scene/hierarchy.js';
import { movedSince } from '../../scene/motion.js';
import type { AnyScope } from '../../scene/scope.js';
import { detoursOf } from '../detours.js';
import type { Mirror } from '../mirror.js';
import type { Stage } from '../stage.js';

/** A Rapier body, and the world that it is in. */
export type Placed = Pick<Mirror, 'stage' | 'rigidBody'>;

const passage = new Pose();
const before = new Pose();

export const isThere = (stage: Stage, body: RigidBody): boolean =>
  !stage.freed && stage.world.bodies.get(body.handle) === body;

/** One of the two things that a joint holds, and the portals that it has passed since they were last together. */
export class JointEnd {
  /** From the space that they shared then to the one that it is in now. */
  readonly carried = new Pose();
  /** Whether it has jumped since `forgetJumps`, and whether into another scope. */
  jumped = false;
  strayed = false;
  /** `null` for a body of the game's own making, and while another worker has it. */
  entity: AnyEntity | null = null;
  private scope: AnyScope | null = null;
  /** Its moves before this mark of this tick have been followed. */
  private mark = 0;
  private tick = -1;

  constructor(
    /** Its entity's id, which is the same on every worker, or else the game's own body. */
    readonly source: number | Placed,
  ) {}

  hold(entity: AnyEntity): void {
    this.entity = entity;
    this.scope = entity.home;
    this.mark = entity.scene.log.mark;
    this.tick = entity.scene.clock.tick;
  }

  /** Whether it is gone for good. */
  get isLost(): boolean {
    const { source, entity } = this;
    if (typeof source !== 'number') return !isThere(source.stage, source.rigidBody);
    return entity?.destroyed === true && !entity.handedOver;
  }

  get isAway(): boolean {
    return typeof this.source === 'number' && (this.entity === null || this.entity.gone || this.entity.ghost);
  }

  locate(mirrors: ReadonlyMap<AnyEntity, Mirror>): Placed | null {
    if (typeof this.source !== 'number') return this.source;
    return (this.entity && !this.isAway ? mirrors.get(this.entity) : null) ?? null;
  }

  /** Takes in its moves of this tick so far. */
  follow(): void {
    const { entity } = this;
    if (entity === null || entity.gone) return;
    const root = rootOf(entity);
    const since = this.tick === entity.scene.clock.tick ? this.mark : 0;
    let passed = false;
    const path = movedSince(root, since) ? detoursOf(root) : null;
    if (path !== null) {
      const { waypoints, length } = path;
      for (let i = 0; i + 1 < length; i++) {
        const { way, mark, turn, position } = waypoints[i];
        if (way === Way.Travel || mark < since) continue;
        this.jumped ||= way !== Way.Portal;
        if (way !== Way.Portal) continue;
        passed = true;
        passage.rotation.copy(turn);
        passage.position.rotated(position, turn).difference(waypoints[i + 1].position, passage.position);
        this.carried.compose(passage, before.copy(this.carried));
      }
    }
    if (entity.home !== this.scope && (this.jumped || !passed)) this.jumped = this.strayed = true;
    this.hold(entity);
  }

  forgetJumps(): void {
    this.jumped = this.strayed = false;
  }

  forgetPortals(): void {
    this.carried.copy(IDENTITY);
  }
}
