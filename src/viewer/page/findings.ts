import { Vector3 } from 'three';
import type { Finding } from '../../level/index.js';
import { facesIn } from '../../three/faces.js';
import { element, fill, section } from '../dom.js';
import { fileName } from './file-name.js';
import type { Stage } from './stage.js';

function placeOf({ place: { file, path, node, line } }: Finding): string {
  const inFile = `${fileName(file)}${line === undefined ? '' : `:${line}`}`;
  return [inFile, node ?? path].filter(Boolean).join(' · ');
}

function visit(stage: Stage, { scope: id, position }: Finding): void {
  const scope = id === undefined ? undefined : stage.world.scope(id);
  if (!scope) return;
  const isThere = position && ((point: Vector3) => point.distanceTo(position) < 1e-6);
  const face = facesIn(scope).find(({ frame }) => isThere?.(new Vector3().setFromMatrixPosition(frame)));
  if (face) stage.visitFace(scope, face);
  else if (position) stage.visitPoint(scope, position);
  else stage.enter(scope);
}

/** Lists the findings, and keeps a numbered pin on each that has a position in the scope on show. */
export function findingsSection(stage: Stage, findings: readonly Finding[]): HTMLElement {
  const pins: { finding: Finding; pin: HTMLElement }[] = [];
  const rows = findings.map((finding, index) => {
    const { severity, message, fix } = finding;
    const row = element(
      'button',
      { className: `finding ${severity}`, onclick: () => visit(stage, finding) },
      element('b', { className: 'badge', title: severity }, `${index + 1}`),
      element(
        'span',
        {},
        element('span', {}, message),
        element('span', { className: 'faint' }, fix),
        element('small', { className: 'faint' }, placeOf(finding)),
      ),
    );
    const properties = { className: `pin ${severity}`, title: message, hidden: true, onclick: () => row.focus() };
    pins.push({ finding, pin: document.body.appendChild(element('button', properties, `${index + 1}`)) });
    return row;
  });

  stage.onDrawn.push(() => {
    // Findings in one place stand in a row.
    const taken = new Map<string, number>();
    for (const { finding, pin } of pins) {
      const pixel = finding.scope === stage.scope.id && finding.position && stage.pixelOf(finding.position);
      pin.hidden = !pixel;
      if (!pixel) continue;
      const spot = pixel.round().toArray().join();
      const before = taken.get(spot) ?? 0;
      taken.set(spot, before + 1);
      Object.assign(pin.style, { left: `calc(${pixel.x}px + ${2 * before}em)`, top: `${pixel.y}px` });
    }
  });
  const list = fill(
    element('div', { className: 'findings' }),
    rows.length > 0 ? rows : [element('p', {}, 'No mistakes found.')],
  );
  return section(rows.length > 0 ? `Findings (${rows.length})` : 'Findings', list);
}
