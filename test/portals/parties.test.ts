import { describe, expect, it } from 'vitest';
import { expectColliders, expectHit, expectRefused, expectSame } from '../support/expectations.js';
import { negate, vec, Z } from '../support/math.js';
import { at, PROBES, RAY, VOLUMES } from '../support/probes.js';
import { doorScene, openPortal, placeWall } from '../support/scenes.js';

/** One door that leads red to a wall 0.2 behind it and blue, in another scope, to a wall of its own. */
function teamRooms() {
  const scene = doorScene({ party: 'red' });
  const blueRoom = scene.world.createScope('blue');
  const blueLink = scene.portal.createLink({ party: 'blue', far: { scope: blueRoom } });
  blueLink.open();
  return { ...scene, blueLink, redWall: placeWall(scene.far, 105.2, 106), blueWall: placeWall(blueRoom, 0.2, 1) };
}

describe.each(PROBES)('a $kind cast', (probe) => {
  it("goes to its party's room", () => {
    const { cast, link, blueLink, redWall, blueWall } = teamRooms();
    expectHit(cast(probe, Z, 100, { asker: { party: 'red' } }), { collider: redWall, link });
    expectHit(cast(probe, Z, 100, { asker: { party: 'blue' } }), { collider: blueWall, link: blueLink });
  });

  it('takes the party of an asking entity, inherited or after its death', () => {
    const { scope, cast, blueWall } = teamRooms();
    const parent = scope.createEntity({ party: 'blue' });
    const asker = scope.createEntity({ parent });
    expectHit(cast(probe, Z, 100, { asker }), { collider: blueWall });
    parent.destroy();
    expectHit(cast(probe, Z, 100, { asker }), { collider: blueWall });
  });

  it("prefers a stated party to the entity's", () => {
    const { scope, cast, redWall } = teamRooms();
    const asker = { party: 'red', entity: scope.createEntity({ party: 'blue' }) };
    expectHit(cast(probe, Z, 100, { asker }), { collider: redWall });
  });

  it.each([null, { party: 'green' }])('by %j finds a private door closed', (asker) => {
    const { cast, portal } = teamRooms();
    expectHit(cast(probe, Z, 100, { asker }), { flags: ['Aperture'], distance: 5, portal, link: null });
  });

  it("is stopped by its own closed link while another party's is open", () => {
    const { cast, portal, blueLink } = teamRooms();
    blueLink.close();
    expectHit(cast(probe, Z, 100, { asker: { party: 'blue' } }), { flags: ['Aperture'], portal, link: blueLink });
  });

  it('uses a public link whatever its party', () => {
    const { far, cast, link } = doorScene();
    placeWall(far, 108, 109);
    expectHit(cast(probe, Z, 100, { asker: { party: 'green' } }), { flags: ['ThroughPortal'], link });
  });

  it.each([null, { party: 'blue' }])("by %j comes back through anyone's open link", (asker) => {
    const { scope, link, back } = doorScene({ party: 'red' });
    const collider = placeWall(scope, 0, 1);
    const comeBack = () => back.cast(at(probe, vec(0, 0, 108)), negate(Z), 100, { asker });
    expectHit(comeBack(), { collider, link });
    link.close();
    expectHit(comeBack(), { flags: ['Aperture'], distance: 3, normal: Z, portal: link.portal });
  });

  it("comes back through its party's link where far faces coincide", () => {
    const { world, scope, far, link, back } = doorScene({ party: 'red' });
    const farFace = { scope: far, position: vec(0, 0, 105) };
    const blue = openPortal(world, { scope, position: vec(10, 0, 5) }, farFace, { party: 'blue' });
    placeWall(scope, 0, 1);
    const comeBack = (party) => back.cast(at(probe, vec(0, 0, 108)), negate(Z), 100, { asker: { party } });
    expectHit(comeBack('red'), { link, flags: ['ThroughPortal'] });
    expectHit(comeBack('blue'), { link: blue.link, flags: ['ThroughPortal'] });
    blue.link.close();
    expectHit(comeBack('blue'), { link: blue.link, flags: ['Aperture'] });
    expectHit(comeBack('red'), { link, flags: ['ThroughPortal'] });
  });
});

describe.each(VOLUMES)('a $kind overlap', (probe) => {
  it("reaches only into its party's room", () => {
    const { overlap, redWall, blueWall } = teamRooms();
    const ask = (party) => overlap(at(probe, vec(0, 0, 4.9)), { asker: { party } });
    expectColliders(ask('red'), [redWall]);
    expectColliders(ask('blue'), [blueWall]);
    expectColliders(ask('green'), [null]);
  });

  it("reaches back only through its party's link where far faces coincide", () => {
    const { world, scope, far, back } = doorScene({ party: 'red' });
    const blueStreet = world.createScope('blue');
    openPortal(world, { scope: blueStreet }, { scope: far, position: vec(0, 0, 105) }, { party: 'blue' });
    const walls = { red: placeWall(scope, 4, 4.8), blue: placeWall(blueStreet, -1, -0.2) };
    for (const [party, wall] of Object.entries(walls)) {
      expectColliders(back.overlap(at(probe, vec(0, 0, 105.1)), { asker: { party } }), [wall]);
    }
  });
});

describe('a portal', () => {
  it.each([
    [undefined, 'red'],
    ['red', undefined],
    ['red', 'red'],
    [undefined, undefined],
  ])('with a link for %s refuses one for %s', (party, second) => {
    const { far, portal } = doorScene({ party });
    expectRefused(() => portal.createLink({ party: second, far: { scope: far } }), 'party');
    expect([...portal.links]).toHaveLength(1);
  });

  it('may turn public once its private links are gone', () => {
    const { far, portal, link } = doorScene({ party: 'red' });
    link.destroy();
    expectSame(portal.linkFor('red'), null);
    const publicLink = portal.createLink({ far: { scope: far } });
    expectSame(portal.linkFor('red'), publicLink);
  });

  it("opens a party's link, making it on demand", () => {
    const { far, portal, cast } = doorScene({ party: 'red' });
    expectSame(portal.open('blue'), null);
    portal.onMissingLink = (party) => portal.createLink({ party, far: { scope: far } });
    const link = portal.open('blue');
    placeWall(far, 2, 3);
    expectHit(cast(RAY, Z, 100, { asker: { party: 'blue' } }), { link, distance: 7 });
    expectSame(portal.open('blue'), link);
  });
});
