import { Vec3 } from '../math/vec3.js';

/** What a test of a probe against a solid found. */
export class Contact {
  distance = NaN;
  readonly point = new Vec3();
  readonly normal = new Vec3();
  /** The index within a mesh, else -1. */
  triangle = -1;
  /** Whether the cast began inside the solid. */
  inside = false;

  /** Records that a cast began inside. Returns true, as a hit does. */
  startInside({ center, direction }: { readonly center: Vec3; readonly direction: Vec3 }): true {
    this.distance = 0;
    this.point.copy(center);
    this.normal.opposite(direction);
    this.inside = true;
    return true;
  }

  copy(contact: Contact): void {
    this.distance = contact.distance;
    this.point.copy(contact.point);
    this.normal.copy(contact.normal);
    this.triangle = contact.triangle;
    this.inside = contact.inside;
  }
}
