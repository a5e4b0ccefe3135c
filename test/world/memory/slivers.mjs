// Prints the heap bytes of an overlap on a floor whose one sliver is seldom met. Its argument is the URL of the built package.
import { BATCH, bytesPerCall } from '../../support/heap.mjs';

const { World, createHits } = await import(process.argv[2]);

const world = new World();
const scope = world.createScope('level');
const positions = [-5, 0, -5, 5, 0, -5, 0, 0, 5, 20, 0, 0, 30, 0, 0, 25, 0, 1e-5];
scope.createEntity().addCollider({ shape: { type: 'mesh', positions, indices: [0, 1, 2, 3, 4, 5] } });

const spots = Array.from({ length: 512 }, (_, i) => ({ x: i ? 3 * Math.sin(i) : 25.5, y: 0.5, z: 4e-6 }));
const hits = createHits(1);
let onSliver = 0;

const bytes = bytesPerCall(() => {
  for (let i = 0; i < BATCH; i++)
    if (world.queries.overlapSphere(null, scope, spots[i % spots.length], 1.5, hits)) onSliver += hits[0].triangle;
});
console.log(JSON.stringify({ bytes, onSliver }));
