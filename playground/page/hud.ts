import type { Entity } from 'portalcast';
import { element, hints } from '../../src/viewer/dom.js';
import type { PlayerLook } from '../common/messages.js';
import { FULL_HEALTH } from '../common/rules.js';

const CONTROLS = {
  WASD: 'walk',
  'Mouse, arrows': 'look',
  'Click, F': 'shoot',
  Space: 'jump',
  E: 'lift or throw a crate',
  Esc: 'free the mouse',
};

const flash = (target: HTMLElement, duration: number) => target.animate({ opacity: [1, 1, 0] }, duration);

/** What is laid over the view: the crosshair, the player's health and the controls. */
export class Hud {
  private readonly marker = element('div', { className: 'hit-marker' });
  private readonly wound = element('div', { className: 'wound' });
  private readonly title = element('b', {}, 'Joining…');
  private readonly health = element('progress', { max: FULL_HEALTH, value: FULL_HEALTH, ariaLabel: 'Health' });

  constructor(team: string) {
    document.body.append(
      this.wound,
      this.marker,
      element('div', { className: 'crosshair' }),
      element('div', { className: `status ${team}` }, this.title, this.health),
      element('div', { className: 'hints' }, ...hints(CONTROLS)),
    );
  }

  show(player: Entity, place: string): void {
    const { health } = player.replicated as PlayerLook;
    const title = `${player.name} · ${place}`;
    if (health !== this.health.value) {
      flash(this.wound, 400);
      this.health.value = health;
    }
    if (title !== this.title.textContent) this.title.textContent = title;
  }

  markHit(): void {
    flash(this.marker, 450);
  }
}
