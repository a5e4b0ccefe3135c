import { Unpackr } from 'msgpackr';
import { createWorld } from '../../level/create-world.js';
import { messageOf } from '../../math/thrown.js';
import { element, fill } from '../dom.js';
import { ENCODING, PAYLOAD_PATH, type Payload, WITHOUT_TRIGGERS } from '../payload.js';
import { Casting } from './casting.js';
import { fileName } from './file-name.js';
import { findingsSection } from './findings.js';
import { hintBar, pointOfView, portalsSection, showSection } from './sections.js';
import { Stage } from './stage.js';

const panel = document.body.appendChild(element('aside', { className: 'panel left' }, 'Loading the level…'));

try {
  const bytes = new Uint8Array(await (await fetch(PAYLOAD_PATH)).arrayBuffer());
  const { level, templates, findings }: Payload = new Unpackr(ENCODING).unpack(bytes);
  const stage = new Stage(createWorld(level, WITHOUT_TRIGGERS));
  const casting = new Casting(stage);
  const name = fileName(level.file);
  document.title = `${name} · portalcast view`;
  fill(panel, [
    element('h1', { title: level.file }, name),
    pointOfView(stage, templates),
    showSection(stage, casting),
    findingsSection(stage, findings),
    portalsSection(stage),
  ]);
  document.body.append(stage.canvas, casting.panel, hintBar(stage));
} catch (thrown) {
  fill(panel, [element('h1', {}, 'The level cannot be shown'), element('p', {}, messageOf(thrown))]);
  throw thrown;
}
