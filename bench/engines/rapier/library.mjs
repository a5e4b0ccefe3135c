// What Rapier's drivers share, in 3D and 2D.

export async function loadRapier({ module }) {
  const { default: rapier } = await import(module);
  await rapier.init();
  const { ColliderDesc } = rapier;
  const ball = ({ radius }) => ColliderDesc.ball(radius);
  const describers = {
    sphere: ball,
    circle: ball,
    box: ({ halfExtents: { x, y, z } }) => ColliderDesc.cuboid(x, y, z),
    rectangle: ({ halfWidth, halfHeight }) => ColliderDesc.cuboid(halfWidth, halfHeight),
    capsule: ({ halfHeight, radius }) => ColliderDesc.capsule(halfHeight, radius),
    cylinder: ({ halfHeight, radius }) => ColliderDesc.cylinder(halfHeight, radius),
    hull: ({ positions }) => ColliderDesc.convexHull(positions),
    mesh: ({ positions, indices }) => ColliderDesc.trimesh(positions, indices),
  };
  const describe = (shape) => describers[shape.type](shape);
  const describePlaced = ({ shape, position: { x, y, z }, rotation }) =>
    describe(shape).setTranslation(x, y, z).setRotation(rotation);

  const makeWorld = (colliders) => {
    const world = new rapier.World({ x: 0, y: 0, z: 0 });
    for (const collider of colliders) world.createCollider(describePlaced(collider));
    // Only a step enters colliders in the tree that queries search.
    world.step();
    return world;
  };
  return { rapier, describe, describePlaced, makeWorld };
}
