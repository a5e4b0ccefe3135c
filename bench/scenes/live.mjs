// Scenes that change on every tick. Beside its first `colliders`, one has `at(tick)`, which is the static scene of that
// tick, and `play(driver)`, which fills an engine's world and returns a function that takes it to a tick, the next.
import { list, Random, rotation, vector } from './random.mjs';
import { layer, scatter, sceneOf } from './varied.mjs';

const HEIGHT = 5;
const halfWidthFor = (count) => Math.sqrt(count * 3);

/** Folds a coordinate into `-half` to `half`, as a bounce between two walls does. */
export function bounce(coordinate, half) {
  const laps = (coordinate + half) / (4 * half);
  return 4 * half * Math.abs(laps - Math.round(laps)) - half;
}

/** Every shape tumbles, and crosses the field on its own bearing at 1 to 10 m/s. */
export function allMoving(count) {
  const random = new Random('all moving');
  const half = halfWidthFor(count);
  const anyPoint = layer(half, HEIGHT);
  const movers = scatter(random, count, anyPoint).map(({ shape, position }) => ({
    shape,
    start: position,
    heading: random.heading(0, 0),
    stride: random.between(1, 10) / 60,
    axis: random.heading(-1, 1),
    spin: random.between(0.5, 3) / 60,
  }));
  const placed = ({ shape, start, heading, stride, axis, spin }, tick) => {
    const [gone, sine] = [stride * tick, Math.sin((spin * tick) / 2)];
    return {
      shape,
      position: vector(bounce(start.x + heading.x * gone, half), start.y, bounce(start.z + heading.z * gone, half)),
      rotation: rotation(axis.x * sine, axis.y * sine, axis.z * sine, Math.cos((spin * tick) / 2)),
    };
  };
  const collidersAt = (tick) => movers.map((mover) => placed(mover, tick));
  const colliders = collidersAt(0);
  return {
    colliders,
    isMoving: true,
    at: (tick) => sceneOf(collidersAt(tick), anyPoint),
    play(driver) {
      const handles = driver.add(colliders);
      return (tick) => {
        for (let index = 0; index < count; index++) driver.move(handles[index], placed(movers[index], tick));
      };
    },
  };
}

/** On each tick the oldest hundredth of the shapes is destroyed, and as many appear elsewhere. */
export function spawning(count) {
  const random = new Random('spawning');
  const anyPoint = layer(halfWidthFor(count), HEIGHT);
  const lifetime = 100;
  const broods = [];
  const brood = (index) => {
    while (broods.length <= index) broods.push(scatter(random, count / lifetime, anyPoint));
    return broods[index];
  };
  const collidersAt = (tick) => list(lifetime, (age) => brood(tick + age)).flat();
  const colliders = collidersAt(0);
  return {
    colliders,
    isMoving: false,
    at: (tick) => sceneOf(collidersAt(tick), anyPoint),
    play(driver) {
      const handles = driver.add(colliders);
      return (tick) => {
        const born = brood(tick + lifetime - 1);
        for (const handle of handles.splice(0, born.length)) driver.remove(handle);
        handles.push(...driver.add(born));
      };
    },
  };
}
