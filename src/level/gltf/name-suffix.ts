/** What one of Godot's name suffixes asks for. */
export interface SuffixHint {
  collider?: 'mesh' | 'hull' | 'none';
  body?: 'rigid';
  /** The node is only a collider, so even an empty is meant to collide. */
  colliderOnly?: boolean;
  /** The node and its children are left out. */
  skip?: boolean;
}

const HINTS: Record<string, SuffixHint> = {
  col: { collider: 'mesh' },
  convcol: { collider: 'hull' },
  colonly: { collider: 'mesh', colliderOnly: true },
  convcolonly: { collider: 'hull', colliderOnly: true },
  rigid: { collider: 'hull', body: 'rigid' },
  navmesh: { collider: 'none' },
  occonly: { collider: 'none' },
  noimp: { skip: true },
};

/** Like Godot, this takes `_` or `$` for the dash, ignores case, and looks past the `.001` of a Blender copy. */
const SUFFIX = new RegExp(`[-_$](${Object.keys(HINTS).join('|')})[\\s\\d._]*$`, 'i');

export function hintOfName(name = ''): SuffixHint {
  return HINTS[SUFFIX.exec(name)?.[1].toLowerCase() ?? ''] ?? {};
}
