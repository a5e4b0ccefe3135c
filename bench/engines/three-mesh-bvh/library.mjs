// What three-mesh-bvh's drivers share. The scenes use it too, as a judge that is independent of portalcast.
import { Box3, BufferAttribute, BufferGeometry, Line3 } from 'three';
import { CENTER, MeshBVH, SAH } from 'three-mesh-bvh';

export function buildTree({ positions, indices }, { strategy, ...options } = {}) {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  // The build reorders the indices that it is given.
  geometry.setIndex(new BufferAttribute(indices.slice(), 1));
  return new MeshBVH(geometry, { ...options, strategy: strategy === 'SAH' ? SAH : CENTER });
}

/** Returns a test of whether a capsule between two points touches the mesh. */
export function capsuleTest(tree, radius) {
  const axis = new Line3();
  const bounds = new Box3();
  const visitor = {
    intersectsBounds: (box) => bounds.intersectsBox(box),
    intersectsTriangle: (triangle) => triangle.closestPointToSegment(axis) <= radius,
  };
  return (start, end) => {
    axis.set(start, end);
    bounds.set(start, start).expandByPoint(end).expandByScalar(radius);
    return tree.shapecast(visitor);
  };
}
