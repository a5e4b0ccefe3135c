import { List } from '../math/list.js';

/** Something that passes queued calls on to users' code. */
export interface Recipient<Subject> {
  receive(call: number, subject: Subject): void;
}

/** Every call into users' handlers goes through here, so that calls never nest and one that throws costs no other. */
export class CallQueue {
  delivering = false;
  private readonly recipients = new List<Recipient<unknown>>();
  private readonly calls = new List<number>();
  private readonly subjects = new List<unknown>();

  post<Subject>(recipient: Recipient<Subject>, call: number, subject: Subject): void {
    this.recipients.push(recipient);
    this.calls.push(call);
    this.subjects.push(subject);
  }

  /** Makes the waiting calls, unless this is inside one, and then rethrows the first error. */
  deliver(): void {
    const { recipients, calls, subjects } = this;
    if (this.delivering || calls.length === 0) return;
    this.delivering = true;
    let failed = false;
    let firstError: unknown;
    // The lists are used as a stack, so the calls that a handler causes come right after it.
    for (let waiting = 0; calls.length > 0; ) {
      recipients.reverseFrom(waiting);
      calls.reverseFrom(waiting);
      subjects.reverseFrom(waiting);
      waiting = calls.length - 1;
      try {
        recipients.pop().receive(calls.pop(), subjects.pop());
      } catch (error) {
        if (!failed) firstError = error;
        failed = true;
      }
    }
    this.delivering = false;
    if (failed) throw firstError;
  }
}
