import { createCrossings, createHit, type Entity, type Vector } from 'portalcast';
import { recordCast } from 'portalcast/three';
import {
  CylinderGeometry,
  type Material,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  type Scene,
  TorusGeometry,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import type { Hitbox, ShotReport } from '../../common/messages.js';
import { RANGE, RIGHT, SHOT, sightOf } from '../../common/rules.js';
import { discard } from './models.js';
import { halo } from './paints.js';

export const HITBOX_COLORS = { tested: '#ffd84d', present: '#8dffa8' };

/** Where a shot seems to start, from the eye. */
const MUZZLE = new Vector3(0.24, -0.2, -0.7);

type Drawn = Object3D & { material: Material };

const hit = createHit();
const crossings = createCrossings(SHOT.maxPortals);
const light = (color: string) => new MeshBasicMaterial({ color, transparent: true, toneMapped: false });

function beam(from: Vector, to: Vector, color: string): Drawn {
  const end = new Vector3().copy(to);
  const length = end.distanceTo(from);
  const geometry = new CylinderGeometry(0.02, 0.006, length, 6).translate(0, length / 2, 0).rotateX(Math.PI / 2);
  const mesh = new Mesh(geometry, light(color));
  mesh.position.copy(from);
  mesh.lookAt(end);
  return mesh;
}

function cage({ center, radius }: Hitbox, color: string): Drawn {
  const hoop = () => new TorusGeometry(radius + 0.03, 0.03, 6, 40);
  const hoops = [hoop(), hoop().rotateX(Math.PI / 2), hoop().rotateY(Math.PI / 2)];
  const mesh = new Mesh(mergeGeometries(hoops), light(color));
  mesh.position.copy(center);
  return mesh;
}

/** Tracers, sparks and hitboxes, which fade away. */
export class Effects {
  showsHitboxes = true;
  private readonly fading = new Set<{ object: Drawn; left: number; seconds: number }>();
  private cages: Drawn[] = [];

  constructor(private readonly sceneOf: (id: string) => Scene) {}

  /** Draws a shot at once, as the replicas have it. The server decides what it hit. */
  showShot(shooter: Entity, pitch: number, asker: Entity | null): void {
    const { scope } = shooter;
    const { eye, aim } = sightOf(shooter, pitch);
    const found = scope.world.queries.raycast(asker, scope, eye, aim, RANGE, hit, SHOT, crossings);
    const { legs, contact } = recordCast({
      scope,
      origin: eye,
      direction: aim,
      maxDistance: RANGE,
      found,
      hit,
      crossings,
    });
    const muzzle = MUZZLE.clone().applyAxisAngle(RIGHT, pitch).applyQuaternion(shooter.rotation).add(eye);
    for (const [i, leg] of legs.entries()) this.add(leg.scope, beam(i ? leg.from : muzzle, leg.to, '#aef4ff'), 0.3);
    if (!contact) return;
    const spark = halo('#fff0c0', 1.1);
    spark.position.copy(contact.point).addScaledVector(contact.normal, 0.15);
    this.add(legs[legs.length - 1].scope, spark, 0.35);
  }

  showHitboxes(report: ShotReport): void {
    const { scope } = report.cast.legs[report.cast.legs.length - 1];
    for (const earlier of this.cages) earlier.visible = false;
    if (!this.showsHitboxes) return;
    const kinds = report.rewoundMs > 0 ? (['tested', 'present'] as const) : (['present'] as const);
    this.cages = kinds.flatMap((kind) => report[kind].map((hitbox) => cage(hitbox, HITBOX_COLORS[kind])));
    for (const object of this.cages) this.add(scope, object, 3);
  }

  update(seconds: number): void {
    for (const effect of this.fading) {
      const { object } = effect;
      object.material.opacity = Math.min(1, (2 * effect.left) / effect.seconds);
      if (effect.left <= 0) {
        this.fading.delete(effect);
        discard(object);
      }
      effect.left -= seconds;
    }
  }

  private add(scope: string, object: Drawn, seconds: number): void {
    this.sceneOf(scope).add(object);
    this.fading.add({ object, left: seconds, seconds });
  }
}
