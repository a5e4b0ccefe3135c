// Any web page can open a WebSocket to any server, and the browser then sends that server's cookies with it.
import type { IncomingMessage } from 'node:http';
import { invalid } from '../math/checks.js';

const parse = (url: string) => (URL.canParse(url) ? new URL(url) : null);

export function readOrigins(origins: readonly string[] = []): ReadonlySet<string> {
  const isOrigin = (origin: string) => typeof origin === 'string' && parse(origin)?.origin === origin;
  if (Array.isArray(origins) && origins.every(isOrigin)) return new Set(origins);
  throw invalid('origins', 'an array of origins, such as "https://game.example"', origins);
}

/** Takes what the browser added by itself out of a request that another site's page made. */
export function withholdCredentials({ headers }: IncomingMessage, trusted: ReadonlySet<string>): void {
  const { origin, host } = headers;
  if (origin === undefined || trusted.has(origin)) return;
  // Ports are not compared, as cookies are shared among them anyway.
  const page = parse(origin);
  if (page !== null && page.hostname === parse(`http://${host}`)?.hostname) return;
  delete headers.cookie;
  delete headers.authorization;
}
