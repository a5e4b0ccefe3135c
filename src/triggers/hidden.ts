// Keys for the members of volumes that only the library uses. Games subclass volumes, and a member of theirs with the same
// name would silently replace one that the types leave out.

export const ZONE = Symbol('zone');
export const ANNOUNCE = Symbol('announce');
export const TIMING = Symbol('timing');
export const IS_OCCUPIED = Symbol('isOccupied');
export const HOLDINGS = Symbol('holdings');
