import { type BufferGeometry, Group } from 'three';
import type { Dimensions, Party, Scope } from '../../index.js';
import { facesIn } from '../faces.js';
import { Pane } from './pane.js';
import { Viewpoint } from './viewpoint.js';

/** What is seen at one depth of portals: from where, and which faces. Views of one depth take turns with it. */
export class LevelOfView {
  readonly viewpoint = new Viewpoint();
  /** Holds the panes, and is in a scene only while that is drawn. */
  readonly group = new Group();
  /** The first `count` have the faces in sight, nearest first. */
  readonly panes: Pane[] = [];
  count = 0;

  constructor(private readonly square: BufferGeometry) {}

  findFaces(scope: Scope<Dimensions>, party: Party | null, isOutermost: boolean): void {
    const { panes, viewpoint } = this;
    for (let i = 0; i < this.count; i++) panes[i].hide();
    this.count = 0;
    if (scope.dimensions === 2) return;
    const faces = facesIn(scope);
    for (let i = 0; i < faces.length; i++) {
      const face = faces[i].meetingFor(party);
      const clearance = viewpoint.clearance(face);
      if (clearance < 0) continue;
      panes[this.count] ??= new Pane(this.square, this.group);
      const pane = panes[this.count];
      // Past a face, the near plane is that face, which cuts no other.
      pane.isCut = isOutermost && viewpoint.isAt(face);
      if (pane.isCut) pane.window.copy(viewpoint.window);
      else if (!viewpoint.frame(face, pane.window)) continue;
      pane.face = face;
      pane.exit = face.exitFor(party);
      pane.clearance = clearance;
      pane.distanceSquared = viewpoint.distanceSquaredTo(face);
      let place = this.count++;
      for (; place > 0 && panes[place - 1].distanceSquared > pane.distanceSquared; place--)
        panes[place] = panes[place - 1];
      panes[place] = pane;
    }
  }
}
