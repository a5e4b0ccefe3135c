import type { Transport } from 'portalcast/client';

/** Holds each message back for half of a round trip, in both directions, and keeps their order. */
export function withLag(transport: Required<Transport>, roundTripMs: () => number): Transport {
  function lane() {
    let latest = Promise.resolve();
    return (deliver: () => void) => {
      const due = new Promise((resolve) => setTimeout(resolve, roundTripMs() / 2));
      // A delivery that throws must not hold up all those after it.
      latest = Promise.all([latest, due]).then(deliver).catch(console.error);
    };
  }
  const [up, down] = [lane(), lane()];
  return {
    send: (bytes) => up(() => transport.send(bytes)),
    close: () => up(() => transport.close()),
    onMessage: (handler) => transport.onMessage((bytes) => down(() => handler(bytes))),
    onClose: (handler) => transport.onClose((reason) => down(() => handler(reason))),
  };
}
