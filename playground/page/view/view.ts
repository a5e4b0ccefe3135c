import type { Entity } from 'portalcast';
import type { Client } from 'portalcast/client';
import { copyPose, DebugView, PortalRenderer } from 'portalcast/three';
import {
  type MeshBasicMaterial,
  NeutralToneMapping,
  PerspectiveCamera,
  type Scene,
  Vector3,
  WebGLRenderer,
} from 'three';
import type { PlayerLook, Team } from '../../common/messages.js';
import { EYE_HEIGHT, UP } from '../../common/rules.js';
import type { Controls } from '../controls.js';
import type { Settings } from '../panel.js';
import type { Prediction } from '../prediction.js';
import { Effects } from './effects.js';
import { Hands } from './hands.js';
import { createPaints } from './paints.js';
import { Replicas } from './replicas.js';
import { createScene } from './skies.js';

/** Draws the client's world through the player's eyes. */
export class View {
  readonly canvas = document.createElement('canvas');
  readonly effects: Effects;
  private readonly camera = new PerspectiveCamera(62, 1, 0.08, 400);
  private readonly anchor = new Vector3();
  private readonly scenes = new Map<string, Scene>();
  private readonly renderer: WebGLRenderer;
  private readonly portals: PortalRenderer;
  private readonly replicas: Replicas;
  private readonly hands: Hands;
  private readonly lava: MeshBasicMaterial;
  private debug: DebugView | undefined;

  constructor(
    private readonly client: Client,
    private readonly settings: Settings,
    isFancy: boolean,
  ) {
    const { canvas, camera, sceneOf } = this;
    const team = client.party as Team;
    const paints = createPaints(team);
    const renderer = new WebGLRenderer({ canvas, antialias: isFancy });
    Object.assign(renderer, { toneMapping: NeutralToneMapping, autoClear: false }).shadowMap.enabled = isFancy;
    this.renderer = renderer;
    this.portals = new PortalRenderer(renderer, {
      sceneOf: (scope) => (scope.remote ? null : sceneOf(scope.id)),
      closedMaterial: paints.shutter,
    });
    this.effects = new Effects(sceneOf);
    this.replicas = new Replicas(client, sceneOf, this.effects, paints);
    this.hands = new Hands(team, paints.crate);
    this.lava = paints.lava as MeshBasicMaterial;

    const fit = () => {
      renderer.setPixelRatio(isFancy ? Math.min(devicePixelRatio, 2) : 0.5);
      renderer.setSize(innerWidth, innerHeight, false);
      camera.aspect = innerWidth / innerHeight;
      camera.updateProjectionMatrix();
    };
    addEventListener('resize', fit);
    fit();
    document.body.prepend(canvas);
  }

  fire(body: Entity, pitch: number): void {
    this.hands.recoil = 1;
    this.effects.showShot(body, pitch, this.client.entity);
  }

  /** `share` is how much of the time to the next command has passed. */
  draw(body: Entity, { stride, error }: Prediction, { turn, pitch }: Controls, share: number, seconds: number): void {
    const { client, camera, anchor, effects } = this;
    anchor.copy(body.position).addScaledVector(UP, EYE_HEIGHT);
    error.multiplyScalar(Math.exp(-10 * seconds));
    copyPose(body, camera).rotateY(turn).rotateX(pitch);
    camera.position
      .copy(anchor)
      .addScaledVector(stride, share - 1)
      .add(error);

    effects.showsHitboxes = this.settings.hitboxes;
    this.replicas.update(seconds);
    effects.update(seconds);
    this.lava.map?.offset.setScalar(client.renderTick / 3000);
    this.showColliders();
    // The camera trails the body a little, so it can still be on the other side of a door. The anchor sees to that.
    this.portals.render(body.scope, camera, { party: client.party, anchor });
    const look = client.entity?.replicated as PlayerLook;
    this.hands.draw(this.renderer, camera.aspect, look.carrying, seconds);
  }

  private showColliders(): void {
    const { client } = this;
    if (!this.settings.colliders) {
      this.debug?.dispose();
      this.debug = undefined;
      return;
    }
    // The player's own capsules would hide the view: its replica, and the predicted body, whose id is negative.
    this.debug ??= new DebugView({ filter: ({ entity }) => entity.id > 0 && entity.id !== client.entity?.id });
    this.debug.party = client.party;
    this.debug.show.bands = true;
    for (const scope of client.world.scopes) this.sceneOf(scope.id).add(this.debug.objectOf(scope));
    this.debug.update();
  }

  private readonly sceneOf = (id: string): Scene => {
    const scene = this.scenes.get(id) ?? createScene(id);
    this.scenes.set(id, scene);
    return scene;
  };
}
