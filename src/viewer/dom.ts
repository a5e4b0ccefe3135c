// Builds the panels that panel.css styles. Text only ever goes in as text nodes, so no name can become markup.

/** What an element can hold. `null` and `false` stand for nothing. */
export type Content = Node | string | null | false;

type Tags = HTMLElementTagNameMap;

const present = (content: readonly Content[]) => content.filter((item) => item !== null && item !== false);

/** @example element('button', { className: 'small', onclick: reset }, 'Reset') */
export function element<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Omit<Tags[Tag], 'innerHTML' | 'outerHTML' | 'style'>> = {},
  ...content: Content[]
): Tags[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  return fill(made, content);
}

/** Replaces what an element holds. */
export function fill<T extends Element>(parent: T, content: readonly Content[]): T {
  parent.replaceChildren();
  for (const item of present(content)) parent.append(item);
  return parent;
}

/** A part of a panel that folds away under its title. */
export function section(title: string, ...content: Content[]): HTMLElement {
  return element('details', { open: true }, element('summary', {}, title), ...content);
}

/** A control with its label before it. */
export function field(label: string, control: HTMLElement): HTMLElement {
  control.ariaLabel = label;
  return element('label', { className: 'field' }, element('span', {}, label), control);
}

export function checkbox(label: Content[], checked: boolean, onChange: (checked: boolean) => void): HTMLElement {
  const box = element('input', { type: 'checkbox', checked, onchange: () => onChange(box.checked) });
  return element('label', { className: 'check' }, box, ...label);
}

/** A list to choose from. `onChange` is given the index of the choice. */
export function choice(labels: readonly string[], onChange: (index: number) => void): HTMLSelectElement {
  const select = element('select', { onchange: () => onChange(select.selectedIndex) });
  const options = labels.map((label) => element('option', {}, label));
  return fill(select, options);
}

export function slider(min: number, max: number, value: number, onInput: (value: number) => void): HTMLInputElement {
  const range = { min: `${min}`, max: `${max}`, step: 'any', value: `${value}` };
  const input = element('input', { type: 'range', ...range, oninput: () => onInput(input.valueAsNumber) });
  return input;
}

/** A dot of colour, for a legend. */
export function swatch(color: string): HTMLElement {
  const dot = element('i', { className: 'swatch' });
  dot.style.background = color;
  return dot;
}

/** Names and their values. Rows with no value are left out. */
export function facts(rows: Readonly<Record<string, Content | undefined>>): HTMLElement {
  const cells = Object.entries(rows).flatMap(([name, value]) =>
    value ? [element('dt', {}, name), element('dd', {}, value)] : [],
  );
  return element('dl', {}, ...cells);
}

/** Explains controls: what to press, and what that does. */
export function hints(controls: Readonly<Record<string, string>>): HTMLElement[] {
  return Object.entries(controls).map(([keys, effect]) => element('span', {}, element('kbd', {}, keys), effect));
}
