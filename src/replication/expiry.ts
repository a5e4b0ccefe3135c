/** A record that is forgotten some time after `since`, which is in ms of `performance.now()`. */
export interface Dated {
  readonly since: number;
}

/** @param records oldest first */
export function forgetBefore(records: Map<unknown, Dated>, time: number): void {
  for (const [key, { since }] of records) {
    if (since >= time) return;
    records.delete(key);
  }
}
