import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The programs that some suites need: the names they go by, the variable that overrides those, and how to get them. */
export const PROGRAMS = {
  nats: { names: ['nats-server'], variable: 'NATS_SERVER', suites: 'NATS', install: 'apt install nats-server' },
  chromium: {
    names: ['chromium', 'chromium-browser', 'google-chrome'],
    variable: 'CHROMIUM',
    suites: 'browser',
    install: 'apt install chromium',
  },
  openssl: { names: ['openssl'], variable: 'OPENSSL', suites: 'TLS', install: 'apt install openssl' },
};

/** The path of a program, or `undefined`, in which case its suites are skipped. */
export function findProgram(program: keyof typeof PROGRAMS): string | undefined {
  const { names, variable } = PROGRAMS[program];
  // Debian puts nats-server in a folder that is on root's PATH only.
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  const paths = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const chosen = process.env[variable];
  return (chosen === undefined ? paths : [chosen]).find((path) => existsSync(path));
}
