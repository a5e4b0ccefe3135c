import { TriggerVolume } from 'portalcast';
import { ORIGIN, vec } from '../support/math.js';
import { emptyScene, place } from '../support/scenes.js';
import { box, sphere } from '../support/shapes.js';

/** Writes its calls to a log, as `+name`, `-name` and `off`, and then runs the matching hook. */
export class Recorder extends TriggerVolume {
  hooks = {};

  constructor(entity, log, options = {}) {
    super(entity, options);
    this.log = log;
  }

  onAdmittedObjectEntered(visitor) {
    this.log.push(`${this.entity.name}+${visitor.name}`);
    this.hooks.enter?.(visitor);
  }

  onAdmittedObjectExited(visitor) {
    this.log.push(`${this.entity.name}-${visitor.name}`);
    this.hooks.exit?.(visitor);
  }

  onVolumeDeactivated() {
    this.log.push(`${this.entity.name}off`);
    this.hooks.off?.();
  }
}

/** A world whose volumes and bodies stand along the x axis. `calls` and `step` give the calls made since last asked. */
export function yard(worldOptions) {
  const scene = emptyScene(worldOptions);
  const { world } = scene;
  const log = [];
  const calls = () => log.splice(0).join(' ');
  const step = () => {
    world.step();
    return calls();
  };
  const put = (x, { scope = scene.scope, shape, ...options }) => place(scope, shape, vec(x), options).entity;
  const zone = (x = 0, options = {}) => put(x, { shape: box(1), isTrigger: true, ...options });
  const volume = (options = {}, entity = zone()) => new Recorder(entity, log, options);
  const body = (name, x, options = {}) => put(x, { name, shape: sphere(0.25), body: 'rigid', ...options });
  const limb = (parent, position = ORIGIN, options = {}) =>
    place(parent.scope, sphere(0.25), position, { parent, ...options });
  const walk = (entity, ...stops) => {
    for (const x of stops) entity.moveTo(vec(x));
    return step();
  };
  return { ...scene, log, calls, step, zone, volume, body, limb, walk };
}
