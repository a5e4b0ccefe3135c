import { DirectionalLight, HemisphereLight, type Material, PerspectiveCamera, Scene, type WebGLRenderer } from 'three';
import type { Team } from '../../common/messages.js';
import { blasterModel, crateModel } from './models.js';

/** What the player holds. It is drawn over the world, so that it never pokes into a wall or through a door. */
export class Hands {
  /** 1 as a shot leaves, and then less. */
  recoil = 0;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(50);
  private readonly blaster;
  private readonly crate;

  constructor(team: Team, cratePaint: Material) {
    const sun = new DirectionalLight('#ffe9c8', 1.8);
    sun.position.set(-2, 3, 1);
    this.blaster = blasterModel(team);
    this.crate = crateModel(cratePaint).translateY(-0.72).translateZ(-1.4).rotateY(0.2);
    this.scene.add(sun, new HemisphereLight('#c5cdff', '#8a6a70', 1.5), this.blaster, this.crate);
  }

  draw(renderer: WebGLRenderer, aspect: number, isCarrying: boolean, seconds: number): void {
    const { blaster, camera, recoil } = this;
    this.crate.visible = isCarrying;
    blaster.visible = !isCarrying;
    blaster.position.set(0.36, -0.33, -1.05 + 0.07 * recoil);
    blaster.rotation.set(0.06 + 0.2 * recoil, 0.08, 0);
    this.recoil *= Math.exp(-12 * seconds);
    camera.aspect = aspect;
    camera.updateProjectionMatrix();
    renderer.clearDepth();
    renderer.render(this.scene, camera);
  }
}
