import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { withProgressLine } from '../../src/cli/progress-line.js';
import { run } from '../../src/cli/run.js';
import { at, doorway, glb, levelOf, solid, writeFiles } from '../level/fixtures.js';

function capture(isTTY = false) {
  const output = { text: '', isTTY, columns: 30, write: (text) => (output.text += text) };
  return output;
}

async function portalcast(command, file, options = '') {
  const terminal = { stdout: capture(), stderr: capture() };
  const code = await run([command, file, ...options.split(' ')].filter(Boolean), terminal);
  return { code, out: terminal.stdout.text, err: terminal.stderr.text };
}

const town = () =>
  writeFiles({
    'town.json': {
      version: 1,
      scopes: [{ id: 'street' }, { id: 'hall', entities: [solid('crate', at(0, 0, 5))] }, { id: 'map', dimensions: 2 }],
      portals: [
        doorway('door', 'street', [
          { party: 'red', far: { scope: 'hall' }, open: true },
          { party: 'blue', far: { scope: 'hall' } },
        ]),
      ],
    },
  });
const FORWARD = '--from 0,0,0 --direction 0,0,1';

describe('cast', () => {
  test('prints a hit for people', async () => {
    const file = writeFiles({ 'a.glb': glb([{ name: 'wall', mesh: 0 }]) });
    const { code, out, err } = await portalcast('cast', file, '--from -5,0.5,0 --direction 2,0,0');
    expect([code, err]).toEqual([0, '']);
    expect(out).toMatch(/^Hit "wall" at distance 4\n.*main\n.*mesh, triangle 1\n.*-1, 0.5, 0\n.*-1, 0, 0\n$/);
  });

  test('--party names a number if that is what the level has', async () => {
    const links = [{ party: 7, far: { scope: 'hall' }, open: true }];
    const portals = [
      { id: 'door', near: { scope: 'street', position: at(0, 0, 5) }, halfWidth: 1, halfHeight: 1, links },
    ];
    const file = writeFiles({ 'a.level.json': { version: 1, scopes: [{ id: 'street' }, { id: 'hall' }], portals } });
    const { out } = await portalcast('cast', file, `${FORWARD} --party 7 --json`);
    expect(JSON.parse(out)).toEqual({ hit: false, portalCount: 1 });
  });

  test.each([
    ['--party red', { hit: true, entity: 'crate', scope: 'hall', distance: 9, flags: ['ThroughPortal'] }],
    ['--party red --radius 0.5', { distance: expect.closeTo(8.5, 3) }],
    ['--party red --distance 6', { hit: false, portalCount: 1 }],
    ['--party red --max-portals 0', { flags: ['Aperture', 'DepthLimit'] }],
    ['--party blue', { entity: null, portal: 'door', distance: 5, flags: ['Aperture'] }],
    ['--party blue --open door', { distance: 9 }],
    ['--scope hall', { distance: 4, point: at(0, 0, 4) }],
    ['--scope map --from 0,0 --direction 1,0', { hit: false }],
  ])('%s', async (options, expected) => {
    const { code, out } = await portalcast('cast', town(), `${FORWARD} ${options} --json`);
    expect(code).toBe(0);
    expect(JSON.parse(out)).toMatchObject(expected);
  });

  test.each([
    ['--from 1,,3', /Give x,y,z/],
    ['--from 1,2', /"street" is 3D/],
    ['--direction 0,0,0', /all zeros/],
    ['--radius -1', /at least 0/],
    ['--radius 1e30', /up to 1e\+18/],
    ['--from 1e300,0,0', /within ±1e\+18/],
    ['--max-portals 33', /0 to 32/],
    ['--scope hal', /Did you mean "hall"/],
    ['--open gate', /no portal "gate"/],
  ])('refuses %s', async (options, message) => {
    const result = await portalcast('cast', town(), `${FORWARD} ${options}`);
    expect(result).toEqual({ code: 2, out: '', err: expect.stringMatching(message) });
  });
});

describe('check', () => {
  test('prints what a sound level holds', async () => {
    const { code, out } = await portalcast('check', town());
    expect(code).toBe(0);
    expect(out).toMatch(/scope "hall" \(3D\).*1 box.*to "hall", for "red", open.*No mistakes found/s);
  });

  test('fails on errors, and on warnings when strict', async () => {
    const [wrong, doubtful] = [writeFiles({ a: levelOf([{ nmae: 'x' }]) }), writeFiles({ a: levelOf([]) })];
    const { code, out } = await portalcast('check', wrong, '--json');
    expect([code, JSON.parse(out)]).toMatchObject([1, { ok: false, errors: 1, findings: [{ code: 'unknown-key' }] }]);
    expect((await portalcast('check', doubtful)).code).toBe(0);
    expect((await portalcast('check', doubtful, '--strict')).code).toBe(1);
  });
});

describe.each([
  ['cast', FORWARD],
  ['check', ''],
])('%s', (command, options) => {
  test('has help', async () => {
    expect(await portalcast(command, '--help')).toMatchObject({ code: 0, out: expect.stringContaining('Exit codes') });
  });

  test('gives a missing, cut-off or foreign file one line', async () => {
    const cut = writeFiles({ 'cut.glb': glb().subarray(0, 99) });
    for (const file of [`${cut}.gone`, cut, writeFiles({ 'page.glb': '<html>\n</html>' })]) {
      const { code, out, err } = await portalcast(command, file, options);
      expect([code, out, err.split('\n')]).toEqual([1, '', [expect.stringContaining(file), '']]);
    }
  });

  test.each(['', '--json'])('keeps names from a file as text %s', async (format) => {
    const name = '\u001b[2J\u009b';
    const file = writeFiles({ a: { version: 1, scopes: [{ id: name, entities: [solid(name, at(0, 0, 5))] }] } });
    const { out } = await portalcast(command, file, `${options} ${format}`);
    expect(out).toContain('\\u001b[2J\\u009b');
    expect(out).toMatch(/^[ -~\n]*$/);
  });
});

describe('the progress line', () => {
  async function shown(isTTY, milliseconds) {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const output = capture(isTTY);
    await withProgressLine(output, async (onProgress) => {
      onProgress?.({ stage: 'reading', file: 'a-very-long-name-for-a-level.glb', done: 1, total: 4 });
      vi.advanceTimersByTime(milliseconds);
    });
    return output.text;
  }

  test('shows during a long load, fits the terminal, and is erased', async () => {
    expect((await shown(true, 300)).split('\r\u001b[K')).toEqual(['', 'reading 25% a-very-long-name-', '']);
  });

  test('stays away from short loads and from pipes', async () => {
    expect([await shown(true, 100), await shown(false, 5000)]).toEqual(['', '']);
  });
});
