import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { type AddressInfo, isIP } from 'node:net';
import { hostname } from 'node:os';
import { extname } from 'node:path';

/** Where to listen. By default, on a free port of the loopback interface. */
export interface ServeOptions {
  readonly port?: number;
  readonly host?: string;
}

/** A running server. */
export interface Site {
  readonly url: string;
  /** For attaching WebSockets. */
  readonly server: Server;
  /** Whether a request is addressed to this machine, and comes from no other site's page. */
  accepts(request: IncomingMessage): boolean;
  close(): Promise<void>;
}

const TYPES: Record<string, string> = {
  '': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
};

const HEADERS = {
  'Cache-Control': 'no-store',
  // msgpackr and WebAssembly compile code, and a game may talk to its servers on other ports.
  'Content-Security-Policy':
    "default-src 'self' data:; script-src 'self' 'unsafe-eval'; connect-src 'self' ws:; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

/** An empty page that loads /page.css and /page.js. The title is HTML. */
export function htmlPage(title: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/page.css">
<script type="module" src="/page.js"></script>
</html>`;
}

const bracketed = (host: string) => (isIP(host) === 6 ? `[${host}]` : host);

/** Serves these contents by path, from memory. Nothing in a request ever names a file. */
export async function serve(
  files: Readonly<Record<string, string | Uint8Array>>,
  { port = 0, host = '127.0.0.1' }: ServeOptions = {},
): Promise<Site> {
  const names = ['localhost', host, hostname(), `${hostname()}.local`].map((name) => name.toLowerCase());
  // A page elsewhere can point its own name at this machine, but it cannot take on an address as its name.
  const accepts = ({ headers: { host: addressee = '', origin } }: IncomingMessage) => {
    const name = addressee.toLowerCase().replace(/:\d+$/, '');
    const isOwn = names.includes(name) || isIP(name.replace(/^\[(.*)\]$/, '$1')) > 0;
    return isOwn && (origin === undefined || origin === `http://${addressee}`);
  };

  const server = createServer((request, response) => {
    const send = (status: number, body: string | Uint8Array, type = 'text/plain') =>
      void response.writeHead(status, { ...HEADERS, 'Content-Type': type, Allow: 'GET, HEAD' }).end(body);
    const [path] = (request.url ?? '').split('?');
    if (!accepts(request)) send(403, 'Open this page by its address, or by the name given as --host.');
    else if (request.method !== 'GET' && request.method !== 'HEAD') send(405, 'Only GET and HEAD are served.');
    else if (!Object.hasOwn(files, path)) send(404, 'There is no such page.');
    else send(200, files[path], TYPES[extname(path)] ?? 'application/octet-stream');
  });
  await once(server.listen(port, host), 'listening');

  const bound = server.address() as AddressInfo;
  const shown = ['0.0.0.0', '::'].includes(bound.address) ? 'localhost' : bracketed(host);
  const close = async () => {
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  };
  return { url: `http://${shown}:${bound.port}/`, server, accepts, close };
}
