import { readFile } from 'node:fs/promises';
import { type Bus, memoryBus } from '../cluster/index.js';
import { UsageError } from './arguments.js';

export interface BusOptions {
  nats?: string[];
  namespace?: string;
  replicas?: number;
  creds?: string;
  tlsCa?: string;
  tlsCert?: string;
  tlsKey?: string;
}

const NATS_ONLY = ['namespace', 'replicas', 'creds', 'tlsCa', 'tlsCert', 'tlsKey'] as const;
const INSTALL = 'npm install @nats-io/transport-node@3.3 @nats-io/kv@3.3 @nats-io/jetstream@3.3';

const flagOf = (name: string) => `--${name.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`)}`;

/** The message does not repeat the text, which may hold a password. */
function checkUrl(text: string): string {
  const url = text.includes('://') ? text : `nats://${text}`;
  if (/^(nats|tls):\/\/[^/?#]+\/?$/.test(url) && URL.canParse(url)) return url;
  throw new UsageError('--nats needs a URL such as nats://127.0.0.1:4222, with any password in it percent-encoded.');
}

async function readOption(options: BusOptions, name: 'creds' | `tls${'Ca' | 'Cert' | 'Key'}`) {
  const path = options[name];
  if (path === undefined) return undefined;
  // The path is not repeated either, in case the secret itself was given in its place.
  return readFile(path, 'utf8').catch(({ code }: NodeJS.ErrnoException) => {
    throw new UsageError(`Cannot read the file given to ${flagOf(name)} (${code}).`);
  });
}

/** The NATS packages are optional, so nothing else imports them. */
async function loadNats() {
  try {
    return { ...(await import('../nats/index.js')), client: await import('@nats-io/transport-node') };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new Error(`--nats needs the NATS client, which is not installed. Run: ${INSTALL}`);
  }
}

/** Connects to the bus that the command line and the environment name. */
export async function openBus(options: BusOptions, env: NodeJS.ProcessEnv): Promise<Bus> {
  const { nats, namespace, replicas } = options;
  if (nats === undefined) {
    const stray = NATS_ONLY.find((name) => options[name] !== undefined);
    if (stray) throw new UsageError(`${flagOf(stray)} needs --nats.`);
    return memoryBus();
  }
  const servers = nats.map(checkUrl);
  const secret = (name: string) => env[`PORTALCAST_NATS_${name}`] || undefined;
  const creds = (await readOption(options, 'creds')) ?? secret('CREDS');
  const ca = await readOption(options, 'tlsCa');
  const cert = await readOption(options, 'tlsCert');
  const key = (await readOption(options, 'tlsKey')) ?? secret('TLS_KEY');
  if (!cert !== !key) throw new UsageError('--tls-cert and --tls-key must be given together.');
  const { natsBus, client } = await loadNats();
  return natsBus({
    servers,
    namespace,
    replicas,
    user: secret('USER'),
    pass: secret('PASSWORD'),
    token: secret('TOKEN'),
    authenticator: creds === undefined ? undefined : client.credsAuthenticator(Buffer.from(creds)),
    tls: ca === undefined && cert === undefined ? undefined : { ca, cert, key },
  });
}
