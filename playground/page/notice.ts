import { element } from '../../src/viewer/dom.js';

/** Tells the player, over the view, why the game is not running. */
export function showNotice(text: string): void {
  document.body.append(element('p', { className: 'notice' }, text));
}
