import { Layers } from './layers.js';
import type { LevelLink, LevelPortal, LevelScope, LevelVisitor } from './level.js';
import { Budget } from './limits.js';
import type { LoadOptions } from './load-options.js';
import type { Place } from './place.js';
import { Report } from './report.js';

/** The state of one call to `loadLevel`: what its files have added up to so far. */
export class Load {
  readonly options: LoadOptions;
  /** Whether it began with bytes that stand for no path or URL. */
  readonly isNameless: boolean;
  readonly budget: Budget;
  readonly report = new Report();
  readonly layers = new Layers(this.report);
  readonly scopes: LevelScope[] = [];
  readonly portals: LevelPortal[] = [];
  readonly visitors: LevelVisitor[] = [];
  /** Links from glTF nodes, whose portals may be in a file that is yet to be read. */
  readonly exits: { portal: string; link: LevelLink }[] = [];
  /** Work that can unfold a few bytes into many objects. It waits until the whole level is known to fit its limits. */
  readonly postponed: (() => void)[] = [];
  /** Scopes and portals that were only partly read. Saying what they lack would repeat an error in other words. */
  readonly incomplete = { scopes: new Set<string>(), portals: new Set<string>() };

  constructor(options: LoadOptions, isNameless: boolean) {
    this.isNameless = isNameless;
    this.options = options;
    this.budget = new Budget(options.limits);
  }

  addScope(id: string, place: Place, { dimensions = 3, template = false }: Partial<LevelScope> = {}): LevelScope {
    const scope = { id, dimensions, template, entities: [], visualMeshes: 0, place };
    this.scopes.push(scope);
    return scope;
  }
}
