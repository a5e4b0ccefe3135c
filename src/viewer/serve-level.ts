import { readFile } from 'node:fs/promises';
import { Packr } from 'msgpackr';
import type { LevelCheck } from '../level/index.js';
import { ENCODING, PAYLOAD_PATH, type Payload } from './payload.js';
import { htmlPage, type ServeOptions, type Site, serve } from './serve.js';
import { showableLevel } from './showable-level.js';

/** Where `npm run build` puts the page. The way there is the same from src/ and from dist/. */
const BUILT_PAGE = new URL('../../dist/viewer/bundle/', import.meta.url);

/** Serves the viewer with one level, which has been read already. */
export async function serveLevel(check: LevelCheck, options: ServeOptions, page = BUILT_PAGE): Promise<Site> {
  const { level, findings } = check;
  const templates = level.scopes.filter(({ template }) => template).map(({ id }) => id);
  const payload: Payload = { level: showableLevel(level), templates, findings };
  const files = {
    '/': htmlPage('portalcast view'),
    '/page.js': await readFile(new URL('page.js', page)),
    '/page.css': await readFile(new URL('page.css', page)),
    [PAYLOAD_PATH]: new Packr(ENCODING).pack(payload),
  };
  return serve(files, options);
}
