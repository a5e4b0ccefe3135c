import { List } from '../math/list.js';
import type { Recipient } from '../scene/call-queue.js';
import type { AnyEntity } from '../scene/entity.js';
import type { Scene } from '../scene/scene.js';

/** Timers are filed by their tick modulo this, so a step looks at few that are not due. */
const WHEEL = 256;

class Timer {
  due = 0;
  call = 0;
  recipient: Recipient<AnyEntity> | null = null;
  subject: AnyEntity | null = null;
}

/** Makes calls a number of ticks from now, in the order they were asked for. */
export class Timers {
  private readonly wheel: (List<Timer> | undefined)[] = new Array(WHEEL).fill(undefined);
  private readonly spare = new List<Timer>();

  constructor(private readonly scene: Scene) {}

  /** `ticks` is at least 1. */
  after(ticks: number, recipient: Recipient<AnyEntity>, call: number, subject: AnyEntity): void {
    const timer = this.spare.take() ?? new Timer();
    timer.due = this.scene.clock.eventTick + ticks;
    timer.recipient = recipient;
    timer.call = call;
    timer.subject = subject;
    const timers = this.wheel[timer.due % WHEEL] ?? new List();
    this.wheel[timer.due % WHEEL] = timers;
    timers.push(timer);
  }

  /** Queues the calls that have come due in the latest `ticks`. */
  postDue(ticks: number): void {
    const tick = this.scene.clock.eventTick;
    for (let due = tick - Math.min(ticks, WHEEL) + 1; due <= tick; due++) this.postAmong(this.wheel[due % WHEEL]);
  }

  private postAmong(timers: List<Timer> | undefined): void {
    const { clock, calls } = this.scene;
    if (timers === undefined) return;
    let kept = 0;
    for (let i = 0; i < timers.length; i++) {
      const timer = timers.at(i);
      if (timer.due > clock.eventTick) timers.set(kept++, timer);
      else {
        calls.post(timer.recipient as Recipient<AnyEntity>, timer.call, timer.subject as AnyEntity);
        timer.recipient = timer.subject = null;
        this.spare.push(timer);
      }
    }
    while (timers.length > kept) timers.pop();
  }
}
