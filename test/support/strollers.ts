import { add, combineTurns, NO_TURN, pose, times, turn } from './math.js';

/** A pose that moves steadily, as players do: it curves, spins or not, and now and then stops, swerves or dashes. */
export class Stroller {
  constructor(random, reach) {
    this.random = random;
    this.reach = reach;
    this.pose = random.pose(reach);
    this.changeCourse();
  }

  changeCourse() {
    const { random } = this;
    this.velocity = times(random.direction(), random.pick([0, 0.02, 0.08, 0.08, 0.3]));
    this.curve = times(random.direction(), random.pick([0, 0.001, 0.004]));
    this.spin = random.chance(0.4) ? NO_TURN : turn(random.direction(), random.pick([0.005, 0.03, 0.2]));
  }

  next() {
    if (this.random.chance(0.03)) this.changeCourse();
    const { position, rotation } = this.pose;
    this.velocity = add(this.velocity, this.curve);
    for (const axis of 'xyz')
      if (position[axis] * Math.sign(this.velocity[axis]) > this.reach) this.velocity[axis] *= -1;
    this.pose = pose(add(position, this.velocity), combineTurns(this.spin, rotation));
    return this.pose;
  }
}
