import type { DecoderModule } from 'draco3dgltf';
import type { MeshoptDecoder } from 'meshoptimizer/decoder';
import { messageOf } from '../../math/thrown.js';
import { refuse } from '../findings.js';
import type { LoadOptions } from '../load-options.js';
import type { Place } from '../place.js';
import { DRACO, MESHOPT } from './gltf-schemas.js';

/** The decoders that one file needs. */
export interface Decoders {
  draco?: DecoderModule;
  meshopt?: typeof MeshoptDecoder;
}

/** Loads only the decoders for these extensions. */
export async function loadDecoders(extensions: Set<string>, place: Place, options: LoadOptions): Promise<Decoders> {
  return {
    draco: extensions.has(DRACO) ? await loadDraco(options.draco ?? bundledDraco, place) : undefined,
    meshopt: MESHOPT.some((name) => extensions.has(name)) ? await loadMeshopt() : undefined,
  };
}

async function bundledDraco(): Promise<object> {
  const { default: draco } = await import('#draco');
  return draco.createDecoderModule();
}

/** Compiling the decoder takes longer than decoding most files, so files share one. */
const dracoModules = new WeakMap<() => Promise<object>, object>();

async function loadDraco(create: () => Promise<object>, place: Place): Promise<DecoderModule> {
  try {
    const draco = dracoModules.get(create) ?? (await create());
    dracoModules.set(create, draco);
    return draco as DecoderModule;
  } catch (thrown) {
    const message = `The file is compressed with Draco, and the decoder did not load: ${messageOf(thrown)}.`;
    refuse('unread-extension', place, message, 'Supply the decoder, or export without Draco.');
  }
}

async function loadMeshopt(): Promise<typeof MeshoptDecoder> {
  const { MeshoptDecoder } = await import('meshoptimizer/decoder');
  await MeshoptDecoder.ready;
  return MeshoptDecoder;
}
