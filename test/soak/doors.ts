// The portals of a soak world, with a plain record of them that is replaced, never changed, so that ticks can share it.
import { add, dot, pose, rotate, subtract, times, vec, Z } from '../support/math.js';
import { faceFrame, poseIn } from '../support/stage.js';
import { depthBehind } from './route.js';

export const PARTIES = ['red', 'blue'];

export class Doors {
  /** Each is `{ portal, link, party, isOpen, near, far }`. */
  records = [];

  constructor(world, scopes, dice) {
    Object.assign(this, { world, scopes, dice });
  }

  /** Faces of one scope never share a plane, where one might hide another. `sense` is -1 for a far face. */
  #place(scope, half, sense) {
    const { dice } = this;
    const { position, rotation } = dice.pose(2);
    const options = { scope, ...poseIn(scope, pose(add(dice.origin, position), rotation)) };
    const placed = faceFrame(options);
    const frame = pose(subtract(placed.position, dice.origin), placed.rotation);
    const face = { scope, options, frame, half, inward: times(rotate(frame.rotation, Z), sense) };
    const sharesPlane = (other) =>
      other.scope === scope &&
      dot(other.inward, face.inward) > 0.999 &&
      Math.abs(depthBehind(other, frame.position)) < 1e-4;
    return this.records.some(({ near, far }) => sharesPlane(near) || sharesPlane(far))
      ? this.#place(scope, half, sense)
      : face;
  }

  #add() {
    const { dice } = this;
    const half = vec(2 * dice.fullSize(), 2 * dice.fullSize());
    const scopes = dice.chance(0.5) ? this.scopes : this.scopes.toReversed();
    const [near, far] = scopes.map((scope, index) =>
      this.#place(scope, vec(half.x, dice.isFlat ? 1e5 : half.y), 1 - 2 * index),
    );
    const party = dice.pick([undefined, undefined, ...PARTIES]);
    const portal = this.world.createPortal({
      near: near.options,
      halfWidth: half.x,
      halfHeight: dice.isFlat ? undefined : half.y,
    });
    const link = portal.createLink({ party, far: far.options });
    link.open();
    return { portal, link, party, isOpen: true, near, far };
  }

  #alter(record) {
    const { portal, link, near, far } = record;
    const action = this.dice.below(8);
    if (action === 0) {
      portal.destroy();
      return [];
    }
    if (action === 1) {
      const moved = this.#place(near.scope, near.half, 1);
      portal.setNear(moved.options);
      return { ...record, near: moved };
    }
    if (action === 2) {
      const moved = this.#place(far.scope, far.half, -1);
      link.setFar(moved.options);
      return { ...record, far: moved };
    }
    const isOpen = action > 3;
    if (isOpen) link.open();
    else link.close();
    return { ...record, isOpen };
  }

  /** Makes, removes, moves, opens or closes one. */
  change() {
    const { records } = this;
    const chosen = records[this.dice.below(2)];
    this.records = chosen
      ? records.flatMap((each) => (each === chosen ? this.#alter(each) : each))
      : [...records, this.#add()];
  }
}

/** The faces in a scope, as a party meets them. */
export function facesOf(records, scope, asking) {
  return records.map(({ portal, link, party, isOpen, near, far }) => {
    const [own, other] = near.scope === scope ? [near, far] : [far, near];
    const mayPass = isOpen && (own === far || party === undefined || party === asking);
    return {
      frame: own.frame,
      inward: own.inward,
      half: own.half,
      portal,
      link,
      twin: mayPass ? { ...other, twin: own } : null,
    };
  });
}
