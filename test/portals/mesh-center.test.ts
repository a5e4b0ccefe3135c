import { expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { emptyScene, openPortal } from '../support/scenes.js';
import { mesh } from '../support/shapes.js';

it.each([0, 1e5, 1e8])('a mesh whose corners are %d m from its origin crosses when its centre does', (far) => {
  const { world, scope } = emptyScene();
  const { link } = openPortal(world, { scope, position: vec(0, 0, far + 5) }, { scope: world.createScope('far') });
  const entity = scope.createEntity({ body: 'rigid' });
  entity.addCollider({ shape: mesh([vec(-0.2, -0.2, far + 2.1), vec(0.2, -0.2, far + 2.1), vec(0, 0.2, far + 2.5)]) });
  expect(entity.moveTo(vec(0, 0, 2.7 - 1e-4)) === null).toBe(true);
  expect(entity.moveTo(vec(0, 0, 2.7 + 1e-4)) === link).toBe(true);
});
