/** Stands in for the Draco package, whose script needs Node and whose WebAssembly file a page has to host itself. */
export default {
  createDecoderModule(): never {
    throw new Error('outside Node, loadLevel needs the draco option');
  },
};
