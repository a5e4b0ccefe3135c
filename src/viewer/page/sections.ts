// The parts of the left panel that change what is shown, and the bar of hints.
import type { Dimensions, Link, Portal } from '../../index.js';
import { FaceFrame } from '../../three/faces.js';
import { DEBUG_COLORS, type DebugParts } from '../../three/index.js';
import { checkbox, choice, element, field, fill, hints, section, slider, swatch } from '../dom.js';
import type { Casting } from './casting.js';
import type { Stage } from './stage.js';

const PARTS: [keyof DebugParts, string, string][] = [
  ['colliders', 'Colliders', DEBUG_COLORS.scenery],
  ['volumes', 'Volumes', DEBUG_COLORS.volume],
  ['faces', 'Faces', DEBUG_COLORS.openFace],
  ['bands', 'Bands', DEBUG_COLORS.band],
];

const HINTS = {
  3: {
    Drag: 'orbit',
    'Right-drag': 'pan',
    Wheel: 'zoom',
    'W A S D Q E': 'fly',
    Click: 'cast a ray',
    'Double-click': 'orbit that point',
  },
  2: { Drag: 'pan', Wheel: 'zoom', Click: 'start a ray', 'Click again': 'aim it' },
};

/** Makes a handler that draws the picture again after its change. */
const changing =
  <T>(stage: Stage, change: (value: T) => unknown) =>
  (value: T) => {
    change(value);
    stage.redraw();
  };

export function pointOfView(stage: Stage, templates: readonly string[]): HTMLElement {
  const { scopes, portals } = stage.world;
  const parties = [...new Set([null, ...portals.flatMap(({ links }) => links.map(({ party }) => party))])];
  const scopeNames = scopes.map(({ id }) => (templates.includes(id) ? `${id} (template)` : id));
  const scopeChoice = choice(scopeNames, (index) => stage.enter(scopes[index]));
  const partyChoice = choice(
    parties.map((party) => (party === null ? 'no party' : `${party}`)),
    changing(stage, (index: number) => (stage.party = parties[index])),
  );
  // Someone with no party would see every private door closed.
  partyChoice.selectedIndex = Math.min(1, parties.length - 1);
  stage.party = parties[partyChoice.selectedIndex];
  stage.onDrawn.push(() => {
    scopeChoice.selectedIndex = scopes.indexOf(stage.scope);
  });
  return element('div', {}, field('Scope', scopeChoice), parties.length > 1 && field('Party', partyChoice));
}

export function showSection(stage: Stage, casting: Casting): HTMLElement {
  const toggles = PARTS.map(([part, label, color]) =>
    checkbox(
      [swatch(color), label],
      stage.show[part],
      changing(stage, (on: boolean) => (stage.show[part] = on)),
    ),
  );
  const xRay = checkbox(
    ['X-ray'],
    false,
    changing(stage, (on: boolean) => (stage.xRay = on)),
  );
  const volumes = checkbox(['Hit volumes'], false, (on) => (casting.hitsVolumes = on));
  const cut = slider(
    0,
    1,
    1,
    changing(stage, (share: number) => (stage.cut = share)),
  );
  stage.onDrawn.push(() => {
    cut.valueAsNumber = stage.cut;
    cut.disabled = stage.scope.dimensions === 2;
  });
  return section('Show', element('div', { className: 'columns' }, ...toggles, xRay, volumes), field('Cut above', cut));
}

/** The portals that have a face in the scope on show. */
export function portalsSection(stage: Stage): HTMLElement | false {
  const visit = (portal: Portal<Dimensions>, link: Link<Dimensions> | null) => {
    const onclick = () => stage.visitFace((link?.far ?? portal.near).scope, new FaceFrame(portal, link));
    const side = link ? 'far' : 'near';
    return element('button', { onclick, title: `Stand before the ${side} face of ${portal.id}` }, side);
  };
  const linkRow = (link: Link<Dimensions>) => {
    const whose = element('span', { className: 'faint' }, link.party === null ? 'public' : `${link.party}`);
    const toggle = changing(stage, (on: boolean) => (on ? link.open() : link.close()));
    const open = checkbox([`open to ${link.far.scope.id}`, whose], link.isOpen, toggle);
    return element('div', { className: 'row' }, open, visit(link.portal, link));
  };
  const rows = (portal: Portal<Dimensions>) => [
    element('div', { className: 'row' }, element('b', {}, portal.id), visit(portal, null)),
    ...portal.links.map(linkRow),
  ];
  const isHere = ({ near, links }: Portal<Dimensions>) =>
    near.scope === stage.scope || links.some(({ far }) => far.scope === stage.scope);
  const list = element('div');
  onEntering(stage, () => {
    const here = stage.world.portals.filter(isHere);
    fill(list, here.length > 0 ? here.flatMap(rows) : ['None in this scope.']);
  });
  return stage.world.portals.length > 0 && section('Portals', list);
}

export function hintBar(stage: Stage): HTMLElement {
  const bar = element('footer', { className: 'hints' });
  onEntering(stage, () => fill(bar, hints(HINTS[stage.scope.dimensions])));
  return bar;
}

function onEntering(stage: Stage, listener: () => void): void {
  let shown: unknown;
  stage.onDrawn.push(() => {
    if (shown !== stage.scope) listener();
    shown = stage.scope;
  });
}
