import { addBody, havok, makeShape, TICK } from './library.mjs';

const ZONE_GROUP = 1;
const VISITOR_GROUP = 2;
/** `EventType.TRIGGER_ENTERED`, which Havok declares in its types but does not export. */
const ENTERED = 8;

export const start = () => (scene, events) => {
  const [, world] = havok.HP_World_Create();
  for (const zone of scene.zones) {
    const shape = makeShape(zone.shape);
    havok.HP_Shape_SetFilterInfo(shape, [ZONE_GROUP, VISITOR_GROUP]);
    havok.HP_Shape_SetTrigger(shape, true);
    addBody(world, shape, zone);
  }
  const figure = makeShape(scene.visitors[0].shape);
  havok.HP_Shape_SetFilterInfo(figure, [VISITOR_GROUP, ZONE_GROUP]);
  const bodies = scene.visitors.map((visitor) => addBody(world, figure, visitor, havok.MotionType.KINEMATIC));

  const place = [0.5, 0.5, 0.5];
  return {
    move(visitor, position) {
      ({ x: place[0], y: place[1], z: place[2] } = position);
      havok.HP_Body_SetPosition(bodies[visitor], place);
    },
    step() {
      havok.HP_World_Step(world, TICK);
      let address = havok.HP_World_GetTriggerEvents(world)[1];
      while (address) {
        if (havok.HEAPU32[address / 4] === ENTERED) events.entered++;
        else events.exited++;
        address = havok.HP_World_GetNextTriggerEvent(world, address);
      }
    },
  };
};
