import type { ImpulseJoint, JointData, RigidBody, World } from '@dimforge/rapier3d-compat';
import { List } from '../../math/list.js';
import { Pose } from '../../math/pose.js';
import type { AnyEntity } from '../../scene/entity.js';
import { Adjustments, type Calls, plainCopy } from '../adjustments.js';
import type { Mirror } from '../mirror.js';
import type { Rapier } from '../options.js';
import type { Stage } from '../stage.js';
import type { JointEnd, Placed } from './joint-end.js';
import type { Shelf } from './shelf.js';
import { StandIn } from './stand-in.js';

/** A joint between two entities, as it goes to another worker. */
export interface PlainJoint {
  readonly key: string;
  readonly ids: readonly [number, number];
  readonly data: object;
  readonly calls: Calls;
  /** How many calls have been made on it in all, which tells the newer of two workers' copies. */
  readonly callCount?: number;
}

/** Two spaces that differ by less than this (metres and radians) are one. */
const SAME_SPACE = 1e-5;

const SETTERS = [
  'setAnchor1',
  'setAnchor2',
  'setFrameX1',
  'setFrameX2',
  'setLocalFrame1',
  'setLocalFrame2',
  'setContactsEnabled',
  'setLimits',
  'setMotorMaxForce',
  'configureMotor',
  'configureMotorModel',
  'configureMotorVelocity',
  'configureMotorPosition',
] as const;

/** A ball joint has a motor for each axis, which its calls name first. */
class BallAdjustments extends Adjustments {
  protected override keyOf([name, axis]: Calls[number]): string {
    return name.includes('Motor') ? `${name} ${axis}` : name;
  }
}

const gap = new Pose();

/** A joint of the game's. It makes Rapier joints for itself wherever its bodies are. */
export class Joint {
  /** What the game holds. It inherits from the Rapier joint of the moment. */
  readonly handle: ImpulseJoint = Object.create(null);
  private readonly adjustments: Adjustments;
  private readonly data: JointData;
  private readonly copies = new List<{ stage: Stage | null; joint: ImpulseJoint }>();
  /** While a portal is between its bodies: the stand-ins for the first and the second. */
  private readonly standIns = new List<StandIn>();
  /** What its copies were made for. */
  private one: Placed | null = null;
  private other: Placed | null = null;
  private form: 'whole' | 'split' | 'slack' | null = null;
  /** Whether a way between its bodies is known. A teleport into another scope leaves none. */
  private hasWay = true;

  constructor(
    readonly key: string,
    readonly first: JointEnd,
    readonly second: JointEnd,
    data: object,
    rapier: Rapier,
    private readonly shelf: () => Shelf,
  ) {
    const fields = Object.entries(data).map(([name, value]) => [name, plainCopy(value)]);
    this.data = Object.assign(Object.create(rapier.JointData.prototype), Object.fromEntries(fields));
    const isBall = this.data.jointType === rapier.JointType.Spherical;
    this.adjustments = isBall ? new BallAdjustments(SETTERS) : new Adjustments(SETTERS);
  }

  get isOver(): boolean {
    const { first, second } = this;
    return first.isLost || second.isLost || (first.isAway && second.isAway);
  }

  /** Whether a Rapier joint is one of its own. */
  owns(joint: ImpulseJoint): boolean {
    return joint === this.handle || this.copies.toArray().some((copy) => copy.joint === joint);
  }

  follow(): void {
    this.first.follow();
    this.second.follow();
  }

  /** Makes its Rapier joints again if its bodies have been replaced, parted or reunited. */
  refresh(mirrors: ReadonlyMap<AnyEntity, Mirror>): void {
    const one = this.first.locate(mirrors);
    const other = this.second.locate(mirrors);
    const form = one === null || other === null ? 'slack' : this.formFor(one.stage === other.stage);
    if (form === this.form && one === this.one && other === this.other) return;
    this.dispose();
    this.one = one;
    this.other = other;
    this.form = form;
    if (one === null || other === null || form === 'slack') {
      const { world, bodies } = this.shelf();
      this.addCopy(null, world, ...bodies);
    } else if (form === 'whole') this.addCopy(one.stage, one.stage.world, one.rigidBody, other.rigidBody);
    else {
      this.standIns.push(new StandIn(other.stage, one.rigidBody));
      this.standIns.push(new StandIn(one.stage, other.rigidBody));
      this.addCopy(one.stage, one.stage.world, one.rigidBody, this.standIns.at(1).rigidBody);
      this.addCopy(other.stage, other.stage.world, this.standIns.at(0).rigidBody, other.rigidBody);
    }
    this.adjustments.attach(...this.copies.toArray().map(({ joint }) => joint));
    Object.setPrototypeOf(this.handle, this.copies.at(0).joint);
  }

  /** Before any stage steps. */
  prepare(): void {
    if (this.form !== 'split') return;
    this.standIns.at(0).imitate(this.first, this.second);
    this.standIns.at(1).imitate(this.second, this.first);
  }

  /** `null` if it holds a body of the game's own making, which no other worker has. */
  toPlain(): PlainJoint | null {
    const [one, other] = [this.first.source, this.second.source];
    if (typeof one !== 'number' || typeof other !== 'number') return null;
    const { key, adjustments } = this;
    return {
      key,
      ids: [one, other],
      data: { ...this.data },
      calls: adjustments.toPlain(),
      callCount: adjustments.count,
    };
  }

  /** Takes on what was set on another worker's copy, unless this one has had more calls. */
  catchUpWith({ calls, callCount = 0 }: PlainJoint): void {
    if (callCount < this.adjustments.count) return;
    this.adjustments.readPlain(calls).count = callCount;
    this.form = null;
  }

  dispose(): void {
    while (this.copies.length > 0) {
      const { stage, joint } = this.copies.pop();
      if (stage?.freed) continue;
      const { impulseJoints } = stage?.world ?? this.shelf().world;
      // It has already gone if one of its bodies has.
      if (impulseJoints.get(joint.handle) === joint) unwatched(impulseJoints).remove(joint.handle, true);
    }
    while (this.standIns.length > 0) this.standIns.pop().dispose();
  }

  private formFor(inOneScope: boolean): 'whole' | 'split' | 'slack' {
    const { first, second } = this;
    const { position: p, rotation: q } = gap.relative(first.carried, second.carried);
    const inOneSpace = p.x * p.x + p.y * p.y + p.z * p.z + q.x * q.x + q.y * q.y + q.z * q.z < SAME_SPACE ** 2;
    const together = inOneScope && (inOneSpace || first.jumped || second.jumped || !this.hasWay);
    this.hasWay = together || (this.hasWay && !first.strayed && !second.strayed);
    first.forgetJumps();
    second.forgetJumps();
    if (!together) return this.hasWay ? 'split' : 'slack';
    first.forgetPortals();
    second.forgetPortals();
    return 'whole';
  }

  private addCopy(stage: Stage | null, world: World, one: RigidBody, other: RigidBody): void {
    const joint = unwatched(world.impulseJoints).createJoint(world.bodies, this.data, one.handle, other.handle, true);
    this.copies.push({ stage, joint });
  }
}

/** Rapier's own methods of a joint set, rather than those that `Joints.watch` put in their place. */
export function unwatched(set: World['impulseJoints']): Pick<World['impulseJoints'], 'createJoint' | 'remove'> {
  const { createJoint, remove } = Object.getPrototypeOf(set) as typeof set;
  return { createJoint: createJoint.bind(set), remove: remove.bind(set) };
}
