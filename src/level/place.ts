/** Where something is written. */
export interface Place {
  file: string;
  /** The way to it in the file's JSON, such as `scopes[0].entities[2]`. Empty for the file as a whole. */
  path: string;
  /** The name of the glTF node, which is how its author knows it. */
  node?: string;
  /** Counted from 1, like `column`. Given for findings in a level file and for broken JSON. */
  line?: number;
  column?: number;
}

/** Equal for the same place, for sets and maps. */
export const keyOf = ({ file, path }: Place): string => `${file}\n${path}`;

/** Extends a path by object keys and array indices. */
export function joinPath(path: string, keys: readonly PropertyKey[]): string {
  let joined = path;
  for (const key of keys) {
    joined += typeof key === 'number' ? `[${key}]` : `${joined ? '.' : ''}${String(key)}`;
  }
  return joined;
}

/** The place of something within `place`. */
export function within(place: Place, ...keys: PropertyKey[]): Place {
  return { ...place, path: joinPath(place.path, keys) };
}

/** A path and the paths of everything around it, innermost first. */
export function outwardPaths(path: string): string[] {
  const paths = [];
  for (let end = path.length; end > 0; end--) {
    if (end === path.length || path[end] === '.' || path[end] === '[') paths.push(path.slice(0, end));
  }
  return paths;
}
