import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { findProgram } from './programs.js';

const REQUEST =
  'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1';

/** The paths of a self-signed certificate for this machine and of its key, which last until the test ends. */
export function certificateForTest() {
  const folder = mkdtempSync(join(tmpdir(), 'portalcast-tls-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  execFileSync(findProgram('openssl'), [...REQUEST.split(' '), '-out', cert, '-keyout', key], { stdio: 'ignore' });
  return { cert, key };
}
