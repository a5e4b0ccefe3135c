// Players of ten swinging hitboxes who run straight at 5 m/s among props, and the shots fired at them.
import { Quaternion, Vector3 } from 'three';
import { halfWidthOfField, propField } from './props.mjs';
import { list, plain, Random, retry, turnAboutY } from './random.mjs';

/** Floats in a pose: a position, then a rotation. */
export const POSE = 7;
/** The match is longer than the default history. */
export const LAST_TICK = 80;
const LONGEST_LAG = 12;
export const USUAL_PROPS = 1000;

/** Each hitbox as its radius, its half-height, its x and y from the player's centre, and how far it swings. */
const BODY = [
  [0.12, 0.03, 0, 0.72, 0.1],
  [0.19, 0.18, 0, 0.22, 0.1],
  ...[-1, 1].flatMap((side) => [
    [0.07, 0.12, side * 0.28, 0.36, side * 0.5],
    [0.06, 0.13, side * 0.31, 0.04, side * 0.8],
    [0.1, 0.15, side * 0.12, -0.28, side * -0.5],
    [0.08, 0.16, side * 0.12, -0.66, side * -0.8],
  ]),
];
export const HITBOXES = BODY.map(([radius, halfHeight]) => ({ type: 'capsule', radius, halfHeight }));
/** No hitbox reaches farther than this from its player's centre. */
export const PLAYER_REACH = 0.97;

const ACROSS = new Vector3(1, 0, 0);

export function readPose(poses, offset, position, rotation) {
  position.x = poses[offset];
  position.y = poses[offset + 1];
  position.z = poses[offset + 2];
  rotation.x = poses[offset + 3];
  rotation.y = poses[offset + 4];
  rotation.z = poses[offset + 5];
  rotation.w = poses[offset + 6];
}

const centreAt = ({ start, facing }, tick) => new Vector3(0, 0, (5 * tick) / 60).applyQuaternion(facing).add(start);

/** All poses at a tick, which may be fractional: the `roots`, and the hitboxes both `local` to them and in the `world`. */
function frameAt(runners, tick) {
  const [roots, local, world] = [1, BODY.length, BODY.length].map((n) => new Float32Array(runners.length * n * POSE));
  const [position, rotation] = [new Vector3(), new Quaternion()];
  const write = (poses, index, at, turn) => {
    at.toArray(poses, index * POSE);
    turn.toArray(poses, index * POSE + 3);
  };
  runners.forEach((runner, player) => {
    const centre = centreAt(runner, tick);
    write(roots, player, centre, runner.facing);
    BODY.forEach(([, , x, y, swing], part) => {
      const angle = swing * Math.sin(runner.phase + tick / 7);
      const index = player * BODY.length + part;
      write(local, index, position.set(x, y, -0.25 * angle), rotation.setFromAxisAngle(ACROSS, angle));
      write(world, index, position.applyQuaternion(runner.facing).add(centre), rotation.premultiply(runner.facing));
    });
  });
  return { roots, local, world };
}

export function makeMatch({ players, props = USUAL_PROPS }) {
  const random = new Random('match');
  const half = halfWidthOfField(USUAL_PROPS);
  const runners = list(players, () => ({
    start: new Vector3(random.around(half), 1, random.around(half)),
    facing: new Quaternion().copy(turnAboutY(random.angle())),
    phase: random.angle(),
  }));
  const field = propField(props);

  /** Probes from 5 to 40 m off, each aimed roughly at where a player was `lag` ticks before the end. */
  const shots = (count) => {
    const dice = new Random('shots');
    return list(count, () =>
      retry('shot', () => {
        const lag = 1 + dice.below(LONGEST_LAG);
        const origin = field.freePoint(dice);
        const wobble = new Vector3(dice.around(0.3), dice.around(0.6), dice.around(0.3));
        const path = centreAt(runners[dice.below(players)], LAST_TICK - lag)
          .add(wobble)
          .sub(origin);
        if (path.length() < 5 || path.length() > 40) return undefined;
        return { origin, direction: plain(path.normalize()), range: 50, lag };
      }),
    );
  };
  return {
    players,
    colliders: field.colliders,
    shots,
    frames: list(LAST_TICK + 1, (tick) => frameAt(runners, tick)),
    /** The frames by lag, each `fraction` of a tick later. */
    recentFrames: (fraction) => list(LONGEST_LAG + 1, (lag) => frameAt(runners, LAST_TICK - lag + fraction)),
  };
}

/** The frame for any tick. Past its end the match plays backward, then forward again. */
export const frameFor = ({ frames }, tick) => frames[LAST_TICK - Math.abs(LAST_TICK - (tick % (2 * LAST_TICK)))];
