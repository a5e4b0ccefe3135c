// Takes over the joints that the game makes on entities' bodies, since Rapier drops a joint with either of its bodies.
import type { ImpulseJoint, RigidBody } from '@dimforge/rapier3d-compat';
import { List } from '../../math/list.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { Mirror } from '../mirror.js';
import type { Rapier } from '../options.js';
import type { Stage } from '../stage.js';
import { Joint, type PlainJoint, unwatched } from './joint.js';
import { isThere, JointEnd } from './joint-end.js';
import { Shelf } from './shelf.js';

export class Joints {
  private readonly all = new List<Joint>();
  private readonly byKey = new Map<string, Joint>();
  private readonly byEntity = new WeakMap<AnyEntity, Set<Joint>>();
  /** The lists in entities' baggage that hold no news. */
  private readonly seen = new WeakSet<object>();
  private shelf: Shelf | null = null;

  constructor(
    private readonly rapier: Rapier,
    private readonly mirrors: ReadonlyMap<AnyEntity, Mirror>,
  ) {}

  /** Steps in where the game makes and removes a stage's joints. */
  watch(stage: Stage): void {
    const { world } = stage;
    const { impulseJoints, multibodyJoints } = world;
    const own = unwatched(impulseJoints);
    const bodyAt = (handle: number) => world.getRigidBody(handle);
    const holdsEntity = (...handles: number[]) => handles.some((handle) => this.entityOf(bodyAt(handle)) !== null);

    // Rapier goes by handles, and one from another world or an earlier life may be some other body's here.
    const createImpulseJoint = world.createImpulseJoint.bind(world);
    world.createImpulseJoint = (data, one, other, wakeUp) => {
      const stranger = [one, other].findIndex((body) => !body || !isThere(stage, body));
      if (stranger < 0) return createImpulseJoint(data, one, other, wakeUp);
      throw new RangeError(`parent${stranger + 1} is not a body in the Rapier world of scope "${stage.scope.id}" now`);
    };
    impulseJoints.createJoint = (bodies, data, one, other, wakeUp) => {
      if (!holdsEntity(one, other)) return own.createJoint(bodies, data, one, other, wakeUp);
      // Bad data must throw before the joint is listed.
      data.intoRaw().free();
      const [first, second] = [one, other].map((handle) => this.endAt(stage, bodyAt(handle)));
      // No other worker may come up with the same key. It plays no part in the simulation.
      const joint = this.add(Math.random().toString(36), first, second, data);
      joint.refresh(this.mirrors);
      return joint.handle;
    };
    impulseJoints.remove = (handle, wakeUp) => {
      if (!this.removeOwnerOf(impulseJoints.get(handle))) own.remove(handle, wakeUp);
    };
    // The joint may have gone on to another scope, where its handle means something else.
    world.removeImpulseJoint = (joint, wakeUp) => {
      if (!this.removeOwnerOf(joint) && impulseJoints.get(joint.handle) === joint) own.remove(joint.handle, wakeUp);
    };

    const createMultibodyJoint = multibodyJoints.createJoint.bind(multibodyJoints);
    multibodyJoints.createJoint = (data, one, other, wakeUp) => {
      if (!holdsEntity(one, other)) return createMultibodyJoint(data, one, other, wakeUp);
      throw new TypeError("a multibody joint cannot follow an entity's body through portals: use createImpulseJoint");
    };
  }

  /** Takes in this tick's crossings, which the next tick no longer shows. */
  follow(): void {
    for (let i = 0; i < this.all.length; i++) this.all.at(i).follow();
  }

  refresh(): void {
    for (let i = this.all.length - 1; i >= 0; i--) {
      const joint = this.all.at(i);
      joint.follow();
      if (joint.isOver) this.removeAt(i);
      else joint.refresh(this.mirrors);
    }
  }

  /** Before any stage steps. */
  prepare(): void {
    this.refresh();
    for (let i = 0; i < this.all.length; i++) this.all.at(i).prepare();
  }

  pack(entity: AnyEntity): void {
    this.unpack(entity);
    const held = this.byEntity.get(entity);
    if (held === undefined) return;
    const isBroken = ({ first, second }: Joint) => first.isLost || second.isLost;
    const joints = [...held].flatMap((joint) => (isBroken(joint) ? [] : (joint.toPlain() ?? [])));
    this.seen.add(joints);
    entity.baggage = { ...entity.baggage, joints };
  }

  /** A joint holds again once both of its entities have come with it, so one that was removed meanwhile stays so. */
  unpack(entity: AnyEntity): void {
    const joints = entity.baggage?.joints as PlainJoint[] | undefined;
    if (joints === undefined || this.seen.has(joints) || entity.ghost) return;
    this.seen.add(joints);
    for (const plain of joints) {
      const { key, ids, data } = plain;
      const joint = this.byKey.get(key) ?? this.add(key, new JointEnd(ids[0]), new JointEnd(ids[1]), data);
      joint.catchUpWith(plain);
      const end = ids[0] === entity.id ? joint.first : joint.second;
      if (end.entity === entity) continue;
      end.hold(entity);
      end.jumped = end.strayed = true;
      this.list(joint, entity);
    }
  }

  dispose(): void {
    while (this.all.length > 0) this.removeAt(0);
    this.shelf?.world.free();
    this.shelf = null;
  }

  private entityOf(body: RigidBody | null): AnyEntity | null {
    const mirror = this.mirrors.get(body?.userData as AnyEntity);
    return mirror?.rigidBody === body ? mirror.entity : null;
  }

  private endAt(stage: Stage, rigidBody: RigidBody): JointEnd {
    const entity = this.entityOf(rigidBody);
    const end = new JointEnd(entity?.id ?? { stage, rigidBody });
    if (entity !== null) end.hold(entity);
    return end;
  }

  private add(key: string, first: JointEnd, second: JointEnd, data: object): Joint {
    const joint = new Joint(key, first, second, data, this.rapier, () => this.requireShelf());
    this.all.push(joint);
    this.byKey.set(key, joint);
    for (const { entity } of [first, second]) if (entity !== null) this.list(joint, entity);
    return joint;
  }

  private list(joint: Joint, entity: AnyEntity): void {
    this.byEntity.set(entity, (this.byEntity.get(entity) ?? new Set()).add(joint));
  }

  private removeOwnerOf(copy: ImpulseJoint | null): boolean {
    const index = copy === null ? -1 : this.all.toArray().findIndex((joint) => joint.owns(copy));
    if (index >= 0) this.removeAt(index);
    return index >= 0;
  }

  private removeAt(index: number): void {
    const joint = this.all.at(index);
    this.all.removeAt(index);
    this.byKey.delete(joint.key);
    for (const { entity } of [joint.first, joint.second]) if (entity !== null) this.byEntity.get(entity)?.delete(joint);
    joint.dispose();
    // Its number may soon be another joint's.
    joint.handle.isValid = () => false;
  }

  private requireShelf(): Shelf {
    this.shelf ??= new Shelf(this.rapier);
    return this.shelf;
  }
}
