import { HitFlags } from 'portalcast';
import { type CastLeg, flagNames } from 'portalcast/three';
import { Vector3 } from 'three';
import { type Content, checkbox, element, facts, fill, section, slider, swatch } from '../../src/viewer/dom.js';
import type { ShotReport, TriggerReport } from '../common/messages.js';
import { HITBOX_COLORS } from './view/effects.js';

const DEFAULTS = { latency: 150, compensate: true, exact: true, hitboxes: true, colliders: false, captureMouse: true };
export type Settings = typeof DEFAULTS;

const LOG_LINES = 5;

const lengthOf = ({ from, to }: CastLeg) => new Vector3().copy(from).distanceTo(to).toFixed(1);
const chips = (texts: string[]) => element('span', { className: 'chips' }, ...texts.map((it) => element('i', {}, it)));

function verdictOf({ cast, struck, scored }: ShotReport): string {
  if (scored) return `Hit ${struck}`;
  if (cast.flags & HitFlags.Truncated) return 'Unknown: it ran past what this worker holds';
  return cast.flags & HitFlags.Aperture ? 'Stopped by a door' : `Missed${struck ? `, and met ${struck}` : ''}`;
}

export class Panel {
  readonly settings = { ...DEFAULTS };
  private readonly shot = element('div', { id: 'shot' }, element('p', { className: 'faint' }, 'Shoot through a door.'));
  private readonly log = element('ol', { id: 'triggers' });

  constructor() {
    const { settings } = this;
    const toggle = (key: Exclude<keyof Settings, 'latency'>, ...label: Content[]) =>
      checkbox(label, settings[key], (checked) => Object.assign(settings, { [key]: checked }));
    const shown = element('output', {}, `${settings.latency} ms`);
    const latency = slider(0, 400, settings.latency, (ms) => {
      settings.latency = Math.round(ms / 10) * 10;
      shown.value = `${settings.latency} ms`;
    });
    const { tested, present } = HITBOX_COLORS;
    const panel = element(
      'aside',
      { className: 'panel right' },
      element('header', {}, element('h1', {}, 'portalcast'), element('a', { href: '?2d' }, '2D scene')),
      section(
        'Network',
        element('label', { className: 'latency' }, 'Latency', latency, shown),
        toggle('compensate', 'Lag compensation'),
        toggle('exact', 'Exact queries across workers'),
      ),
      section('Last shot', this.shot),
      section('Trigger events', this.log),
      section(
        'View',
        toggle('hitboxes', 'Hitboxes', swatch(tested), 'rewound', swatch(present), 'present'),
        toggle('colliders', 'Colliders, volumes and bands'),
        toggle('captureMouse', 'Capture the mouse, else drag'),
      ),
    );
    // A control that kept the focus after a click would take the space bar and the arrows for itself.
    panel.addEventListener('click', ({ detail }) => detail > 0 && (document.activeElement as HTMLElement).blur());
    document.body.append(panel);
  }

  showShot(report: ShotReport): void {
    const { cast, scored, rewoundMs } = report;
    fill(this.shot, [
      element('h2', { className: scored ? 'scored' : 'missed' }, verdictOf(report)),
      facts({
        Legs: chips(cast.legs.map((leg) => `${leg.scope} ${lengthOf(leg)} m`)),
        Flags: cast.flags ? chips(flagNames(cast.flags)) : 'none',
        Rewound: `${rewoundMs.toFixed(0)} ms`,
      }),
    ]);
  }

  showTrigger({ volume, event, visitor }: TriggerReport): void {
    this.log.prepend(element('li', {}, element('b', {}, volume), ` ${event}`, element('span', {}, visitor)));
    this.log.children[LOG_LINES]?.remove();
  }
}
