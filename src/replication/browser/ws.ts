// Stands in for `ws` in a browser, which has a WebSocket of its own but cannot listen.
export const { WebSocket } = globalThis;

export class WebSocketServer {
  constructor() {
    throw new Error('nothing can listen in a browser: give transports to server.accept instead');
  }
}
