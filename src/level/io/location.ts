/** Where a file is: on the web, or at a path on disk or in the caller's `readFile`. */
export type Location = URL | string;

const URL_START = /^(https?|file|blob|data):/i;

/** Reads a string as a URL if it starts like one, or if this is a page or a web worker and paths mean nothing. */
export function toLocation(name: string | URL, hasOwnReader: boolean): Location {
  if (typeof name !== 'string') return name;
  const base = hasOwnReader ? undefined : globalThis.location?.href;
  const isUrl = (base !== undefined || URL_START.test(name)) && URL.canParse(name, base);
  return isUrl ? new URL(name, base) : name;
}

export const isOnDisk = (location: Location): boolean => typeof location === 'string' || location.protocol === 'file:';

/** The name of a location in messages. A query may hold a token, and a data URL is the whole file. */
export function nameOf(location: Location): string {
  if (typeof location === 'string') return location;
  if (location.protocol === 'data:') return 'data URL';
  return location.protocol === 'blob:' ? location.href : `${location.protocol}//${location.host}${location.pathname}`;
}

/** Finds the file that `base` refers to by a plain, unescaped path. A file cannot lead from web to disk or back. */
export function resolvePath(path: string, base: Location): Location {
  if (URL_START.test(path)) throw new Error('it is a URL, not a path');
  const segments = path.split(/[\\/]+/);
  if (typeof base !== 'string') return new URL(segments.map(encodeURIComponent).join('/'), base);
  if (/^([a-z]:)?[\\/]/i.test(path)) return path;
  return base.replace(/[^\\/]*$/, '') + segments.filter((segment) => segment !== '.').join('/');
}

/** The same for a glTF URI, which is percent-encoded and, in a file from the web, may be a full web address. */
export function resolveUri(uri: string, base: Location): Location {
  const isWeb = (text: string) => /^https?:\/\//i.test(text);
  if (typeof base !== 'string' && isWeb(base.href) && isWeb(uri)) return new URL(uri);
  // Some exporters leave a percent sign in a file's name unescaped.
  return resolvePath(uri.replace(/(%[0-9a-f]{2})+/gi, decodeURIComponent), base);
}
