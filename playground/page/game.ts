import { connect, socketTransport } from 'portalcast/client';
import { everyFrame } from '../../src/viewer/frames.js';
import type { Command, PlayerLook, Report } from '../common/messages.js';
import { RELOAD_COMMANDS, TICK_RATE } from '../common/rules.js';
import { Controls } from './controls.js';
import { Hud } from './hud.js';
import { withLag } from './lag.js';
import { showNotice } from './notice.js';
import { Panel } from './panel.js';
import { Prediction } from './prediction.js';
import { View } from './view/view.js';

/** A longer frame than this many seconds is not caught up with. */
const LONGEST_FRAME = 0.5;

/** Joins the game. `isFancy` turns shadows and antialiasing on. */
export async function play(isFancy: boolean) {
  const panel = new Panel();
  const { settings } = panel;
  const transport = withLag(socketTransport(`ws://${location.host}`), () => settings.latency);
  const client = await connect(transport, { reconnect: false });
  const prediction = new Prediction(client);
  const view = new View(client, settings, isFancy);
  const controls = new Controls(view.canvas, settings);
  const hud = new Hud(String(client.party));

  client.on('disconnect', (reason) => showNotice(`Disconnected: ${reason}. Reload to join again.`));
  client.on('message', (message) => {
    const report = message as Report;
    if (report.kind === 'truth') prediction.hear(report);
    else if (report.kind === 'trigger') panel.showTrigger(report);
    else {
      panel.showShot(report);
      view.effects.showHitboxes(report);
      if (report.scored) hud.markHit();
    }
  });

  /** The serial of the first command that may fire again. */
  let reloaded = 0;
  function nextCommand(): Command {
    const { compensate, exact } = settings;
    const command = prediction.play(controls.take());
    if (!controls.wantsToFire || command.serial < reloaded) return command;
    controls.wantsToFire = false;
    // The server throws a carried crate on `use`, and a click should do that too.
    if ((client.entity?.replicated as PlayerLook | undefined)?.carrying) return Object.assign(command, { use: true });
    reloaded = command.serial + RELOAD_COMMANDS;
    if (prediction.body) view.fire(prediction.body, command.pitch);
    return Object.assign(command, { fire: { tick: client.renderTick, compensate, exact } });
  }

  /** Ticks that have passed and have no command yet. */
  let owed = 0;
  everyFrame(LONGEST_FRAME, (seconds, now) => {
    // Commands come before the update, so that a shot carries the tick that was on screen.
    const commands: Command[] = [];
    for (owed += seconds * TICK_RATE; owed >= 1; owed--) if (!prediction.isTooFarAhead) commands.push(nextCommand());
    if (commands.length > 0) client.send(commands);
    client.update(now);
    prediction.reconcile();

    const { body } = prediction;
    if (body && client.entity) {
      view.draw(body, prediction, controls, owed, seconds);
      hud.show(client.entity, body.scope.id);
    }
  });
  return { client, prediction, controls, view };
}
