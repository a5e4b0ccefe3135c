import type { Party } from '../index.js';
import type { FindingCode } from './findings.js';
import type { LevelFace, LevelLink, LevelPortal, LevelScope } from './level.js';
import { type EntityInScope, listEntities } from './list-entities.js';
import type { Load } from './load.js';
import { type Place, within } from './place.js';
import { quote } from './printable.js';
import { makesCopies, possibleOriginals } from './room-copies.js';
import { suggest } from './suggest.js';
import { type NamedTarget, portalOf, targetsOf } from './trigger-references.js';

/** Joins the parts of a level by their ids and names, and reports what does not fit together. */
export function checkReferences(load: Load): void {
  const references = new References(load);
  for (const { portal, link } of load.exits) references.portal(portal, link.place)?.links.push(link);
  for (const portal of load.portals) references.checkPortal(portal);
  for (const item of listEntities(load.scopes)) references.checkTrigger(item);
}

/** A glTF node has its settings as custom properties, so there the node itself is the place. */
const settingOf = (place: Place, ...keys: string[]) =>
  place.path.startsWith('nodes') ? place : within(place, ...keys);

/** Whom a link serves when it names no party. */
const ANYONE = Symbol('anyone');
const EACH_PARTY = Symbol('each party');

class References {
  private readonly load: Load;
  private readonly scopes: Map<string, LevelScope>;
  private readonly portals: Map<string, LevelPortal>;
  private readonly nameCounts = new Map<LevelScope, Map<string, number>>();

  constructor(load: Load) {
    this.load = load;
    this.scopes = this.indexById(load.scopes, 'scope', (scope) => scope.template);
    this.portals = this.indexById(load.portals, 'portal', ({ near }) => this.scopes.get(near.scope)?.template);
  }

  portal(id: string, place: Place): LevelPortal | undefined {
    if (!this.portals.has(id) && !this.load.incomplete.portals.has(id)) {
      const fix = suggest(id, this.portals.keys(), 'Add a portal with this id');
      this.error('missing-portal', place, `There is no portal ${quote(id)}.`, fix);
    }
    return this.portals.get(id);
  }

  checkPortal(portal: LevelPortal): void {
    const near = this.scopeOfFace(portal.near);
    const needsHeight = near?.dimensions === 3;
    if (near && needsHeight === (portal.halfHeight === undefined) && !this.load.incomplete.portals.has(portal.id)) {
      const [message, fix] = needsHeight
        ? ['A portal in 3D needs a "halfHeight".', 'Add half the height of its opening.']
        : ['A portal in 2D has no "halfHeight".', 'Remove it.'];
      this.error('invalid-value', within(portal.place, 'halfHeight'), message, fix);
    }

    const served = new Set<Party | symbol>();
    for (const link of portal.links) {
      const far = this.scopeOfFace(link.far);
      if (near && far && near.dimensions !== far.dimensions) {
        this.error(
          'invalid-link',
          link.place,
          'A link cannot join a 2D scope and a 3D one.',
          'Lead it to another scope.',
        );
      }
      this.checkParties(link, makesCopies(portal, link, far), served);
    }
  }

  checkTrigger({ entity: { trigger, place }, scope }: EntityInScope): void {
    if (!trigger) return;
    const at = settingOf(place, 'trigger');
    const portalId = portalOf(trigger);
    const portal = portalId === undefined ? undefined : this.portal(portalId, settingOf(at, 'portal'));
    if (portal) this.checkReach(scope, this.scopes.get(portal.near.scope), at);
    for (const target of targetsOf(trigger, scope.id)) this.checkTarget(target, scope, trigger.kind === 'teleport', at);
  }

  private checkParties(link: LevelLink, isToCopies: boolean, served: Set<Party | symbol>): void {
    const { party, place } = link;
    if (isToCopies && (party !== undefined || link.open)) {
      const message = 'A link to a template serves every party, and opens for each when its copy is asked for.';
      this.error('invalid-link', place, message, 'Remove "party" and "open", and open it with a door trigger.');
      return;
    }
    const audience = party ?? (isToCopies ? EACH_PARTY : ANYONE);
    if (served.has(audience)) {
      const whom = party === undefined ? 'with no party' : `for the party ${quote(party)}`;
      this.error('duplicate', place, `The portal already has a link ${whom}.`, 'Remove one, or give it another party.');
    } else if (served.has(ANYONE) || (audience === ANYONE && served.size > 0)) {
      const message = 'A portal cannot have both a public link and links for parties.';
      this.error('invalid-link', place, message, 'Give every link a "party", or keep only the public one.');
    }
    served.add(audience);
  }

  private checkTarget({ name, scope: scopeId }: NamedTarget, own: LevelScope, isTeleport: boolean, place: Place): void {
    const scope = this.scope(scopeId, place);
    if (!scope) return;
    this.checkReach(own, scope, place);
    if (isTeleport && scope.dimensions !== own.dimensions) {
      this.error('invalid-value', place, 'A teleport cannot join a 2D scope and a 3D one.', 'Pick another target.');
    }
    const names = this.namesIn(scope);
    const count = names.get(name) ?? 0;
    if (count === 0 && !this.load.incomplete.scopes.has(scopeId)) {
      const message = `There is no entity ${quote(name)} in the scope ${quote(scopeId)}.`;
      this.error('missing-target', place, message, suggest(name, names.keys(), 'Give an entity this name'));
    } else if (count > 1) {
      const message = `${count} entities are named ${quote(name)}, and the trigger acts on only one.`;
      this.load.report.warn({ code: 'duplicate', place, message, fix: 'Give them names of their own.' });
    }
  }

  private checkReach(own: LevelScope, other: LevelScope | undefined, place: Place): void {
    if (!other?.template || other.id === own.id) return;
    const message = `The trigger reaches into the template ${quote(other.id)}, which exists only as copies.`;
    this.error('missing-target', place, message, 'Move the trigger into the template.');
  }

  private namesIn(scope: LevelScope): Map<string, number> {
    let names = this.nameCounts.get(scope);
    if (!names) {
      names = new Map();
      for (const { entity } of listEntities([scope])) {
        if (entity.name) names.set(entity.name, (names.get(entity.name) ?? 0) + 1);
      }
      this.nameCounts.set(scope, names);
    }
    return names;
  }

  private scopeOfFace(face: LevelFace): LevelScope | undefined {
    return this.scope(face.scope, settingOf(face.place, 'scope'));
  }

  private scope(id: string, place: Place): LevelScope | undefined {
    if (!this.scopes.has(id)) {
      const fix = suggest(id, this.scopes.keys(), 'Add it to "scopes"');
      this.error('missing-scope', place, `There is no scope ${quote(id)}.`, fix);
    }
    return this.scopes.get(id);
  }

  private indexById<Item extends { id: string; place: Place }>(
    items: Item[],
    noun: string,
    isCopied: (item: Item) => boolean | undefined,
  ): Map<string, Item> {
    const byId = new Map<string, Item>();
    for (const item of items) {
      if (!byId.has(item.id)) byId.set(item.id, item);
      else this.error('duplicate', item.place, `There already is a ${noun} ${quote(item.id)}.`, 'Give it another id.');
    }
    for (const { id, place } of items) {
      const original = possibleOriginals(id)
        .map((each) => byId.get(each))
        .find((item) => item && isCopied(item));
      if (original) {
        this.error(
          'duplicate',
          place,
          `The id ${quote(id)} is kept for a copy of ${quote(original.id)}.`,
          'Change it.',
        );
      }
    }
    return byId;
  }

  private error(code: FindingCode, place: Place, message: string, fix: string): void {
    this.load.report.error({ code, place, message, fix });
  }
}
