// Keeps track of the keys that are held down. A shortcut holds none.
const held = new Set<string>();
const reserved = new Set<string>();

addEventListener('keydown', (event) => {
  const { code, ctrlKey, metaKey, altKey, target } = event;
  if (ctrlKey || metaKey) return;
  held.add(code);
  if (!altKey && reserved.has(code) && target instanceof HTMLSelectElement) event.preventDefault();
});
addEventListener('keyup', ({ code }) => held.delete(code));
addEventListener('blur', () => held.clear());

/** Keeps keys from a list that has the focus, which would jump to an entry that starts with their letter. */
export function reserve(...codes: string[]): void {
  for (const code of codes) reserved.add(code);
}

export const isHeld = (code: string) => held.has(code);

/** 1, −1 or 0, by which of two keys is held. */
export const axis = (plus: string, minus: string) => Number(held.has(plus)) - Number(held.has(minus));
