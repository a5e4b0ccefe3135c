// Keeps track of the keys that are held down. A shortcut, or typing into a list, holds none.
const held = new Set<string>();

addEventListener('keydown', ({ code, ctrlKey, metaKey, target }) => {
  if (!ctrlKey && !metaKey && !(target instanceof HTMLSelectElement)) held.add(code);
});
addEventListener('keyup', ({ code }) => held.delete(code));
addEventListener('blur', () => held.clear());

export const isHeld = (code: string) => held.has(code);

/** 1, −1 or 0, by which of two keys is held. */
export const axis = (plus: string, minus: string) => Number(held.has(plus)) - Number(held.has(minus));
