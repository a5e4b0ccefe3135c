// Compiled by types.test.ts, and never run. Each marked line must be an error, and no other.
import { type BlockedEvent, createHit, createTrigger, type Entity, TriggerVolume, World } from 'portalcast';

const world = new World();
const flat = world.createScope('flat', { dimensions: 2 });
const solid = world.createScope('solid');
const [xy, xyz, hit] = [{ x: 1, y: 0 }, { x: 1, y: 0, z: 0 }, createHit()];
const sprite = flat.createEntity({ position: xy, rotation: 1 });
const model = solid.createEntity({ position: xyz });

class Coin extends TriggerVolume<2> {
  protected onAdmittedObjectEntered(visitor: Entity<2>): void {
    visitor.moveTo(xy, visitor.rotation + 1);
  }
}
new Coin(sprite);
world.on<2>('crossed', ({ entity, rotation }) => entity.moveTo(xy, rotation));
world.on('blocked', ({ entity }: BlockedEvent<2>) => entity === sprite);
createTrigger(sprite, { kind: 'event', onEnter: (visitor) => visitor.teleport(xy, 0) });
world.queries.sweepBox(sprite, flat, xy, xy, 0, xy, 1, hit);
world.createPortal({ near: { scope: flat, position: xy }, halfWidth: 1 }).createLink({ far: { scope: flat } });

// @ts-expect-error
world.createScope<2>('unsaid');
// @ts-expect-error
solid.createEntity({ position: xy });
// @ts-expect-error
model.moveTo(xy);
// @ts-expect-error
model.moveTo(xyz, 1);
// @ts-expect-error
model.addCollider({ shape: { type: 'circle', radius: 1 } });
// @ts-expect-error
world.queries.raycast(null, solid, xy, xy, 1, hit);
// @ts-expect-error
flat.createEntity({ position: { x: 1, y: 0, z: 2 } });
// @ts-expect-error
sprite.moveTo(xyz);
// @ts-expect-error
sprite.moveTo(xy, { x: 0, y: 0, z: 0, w: 1 });
// @ts-expect-error
sprite.addCollider({ shape: { type: 'sphere', radius: 1 } });
// @ts-expect-error
world.queries.raycast(null, flat, xyz, xyz, 1, hit);
// @ts-expect-error
sprite.setParent(model);
// @ts-expect-error
new Coin(model);
// @ts-expect-error
world.createPortal({ near: { scope: flat }, halfWidth: 1 }).createLink({ far: { scope: solid } });
