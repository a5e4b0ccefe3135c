import { JetStreamApiCodes, JetStreamApiError } from '@nats-io/jetstream';
import { errors } from '@nats-io/transport-node';

/** How long to wait at the start for a cluster to elect its leaders. */
export const ELECTION_MS = 20_000;

export const NO_LEADER = 10008;
const TOO_FEW_PEERS = 10005;

/** A stream's leader has yet to store what one of its replicas has delivered. */
export class LeaderBehind extends Error {}

/** An error that says what failed, and then why. */
export function failure(what: string, cause: unknown): Error {
  return new Error(`${what}: ${cause instanceof Error ? cause.message : 'the connection closed'}`, { cause });
}

export function hasCode(error: unknown, ...codes: number[]): boolean {
  return error instanceof JetStreamApiError && codes.includes(error.code);
}

/** Whether a request had no effect, as its stream had no leader or a write was still on its way. */
export function wasPutOff(error: unknown): boolean {
  if (error instanceof LeaderBehind) return true;
  const cause = error instanceof Error && error.cause;
  if (cause instanceof errors.RequestError) return cause.isNoResponders();
  return hasCode(error, NO_LEADER, JetStreamApiCodes.StreamWrongLastSequenceUnknown);
}

/** Whether an error, or its cause, is one that a cluster gives while it forms or gets over the loss of a server. */
export function mayPass(error: unknown): boolean {
  if (error instanceof errors.TimeoutError || wasPutOff(error) || hasCode(error, TOO_FEW_PEERS)) return true;
  return error instanceof Error && mayPass(error.cause);
}
