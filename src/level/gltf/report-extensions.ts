import type { Place } from '../place.js';
import { quote } from '../printable.js';
import type { Report } from '../report.js';
import { DRACO, MESHOPT } from './gltf-schemas.js';

const READ = new Set<string>([
  DRACO,
  ...MESHOPT,
  'KHR_mesh_quantization',
  'EXT_mesh_gpu_instancing',
  'OMI_physics_body',
  'OMI_physics_shape',
]);
const ABOUT_PHYSICS = /physics|collider|collision|rigid|implicit_shapes|joint|vehicle/i;
const ABOUT_LOOKS = /material|texture|technique|light|image|audio|animation|visibility|xmp|metadata|features/i;

/** Names each extension that is not read although it may change what collides. */
export function reportExtensions(names: Iterable<string>, required: string[], place: Place, report: Report): void {
  for (const name of names) {
    if (READ.has(name)) continue;
    const isPhysics = ABOUT_PHYSICS.test(name);
    const isRequired = required.includes(name);
    if (!isPhysics && (!isRequired || ABOUT_LOOKS.test(name))) continue;
    const extension = `${isPhysics ? 'physics ' : ''}extension ${quote(name)}`;
    const fix = isPhysics
      ? 'Mark colliders with OMI_physics_body, name suffixes or custom properties.'
      : 'Export the file without it.';
    const message = isRequired
      ? `The file requires the ${extension}, which portalcast does not read.`
      : `The ${extension} is not read, so what it describes is left out.`;
    report[isRequired ? 'error' : 'warn']({ code: 'unread-extension', place, message, fix });
  }
}
