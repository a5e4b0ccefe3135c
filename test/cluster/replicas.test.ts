import { describe, expect, it, onTestFinished } from 'vitest';
import { connectBare } from '../bus/support.js';
import { vec } from '../support/math.js';
import { CAN_REPLICATE, connectForTest, startNatsCluster } from '../support/nats-server.js';
import { addBall, breakable, checkpointed, eventually, names, startForTest, townLevel } from './town.js';

const OPTIONS = { leaseMs: 3000, checkpointMs: 100, onError() {} };
const PATIENT = { timeout: 60_000, interval: 20 };

describe.runIf(CAN_REPLICATE)('workers on three replicas', () => {
  it('race for a lease, hand over and fail over, and lose nobody with the leader of the leases', async () => {
    const [servers, level] = [await startNatsCluster(), await townLevel()];
    onTestFinished(() => servers.stop());
    const connect = () => connectForTest(servers, { replicas: 3 });
    const start = async (id, scope, bus) => startForTest(id, [scope], level, await bus, OPTIONS);
    const lines = (await Promise.all([connect(), connect()])).map(breakable);
    const a = await start('a', 'street', connect());
    const rivals = await Promise.all(lines.map(({ bus }, i) => start(`rival ${i}`, 'hall', bus)));
    const owners = () => rivals.filter(({ stats }) => stats.scopes.includes('hall'));
    expect(owners()).toHaveLength(1);
    const send = (name) => addBall(a.world.scope('street'), name, vec(0, 0, 4)).moveTo(vec(0, 0, 9));
    const holds = (worker, ...balls) =>
      expect.poll(() => names(worker, 'hall').sort(), PATIENT).toEqual(['gong', ...balls]);
    const [first] = owners();
    send('one');
    await holds(first, 'one');

    const [second] = rivals.filter((rival) => rival !== first);
    const line = lines[rivals.indexOf(first)];
    line.cut();
    send('two');
    await holds(second, 'one', 'two');
    line.mend();
    await eventually(() => expect(owners()).toEqual([second]));
    await first.stop();
    await checkpointed(second);

    const { manager } = await connectBare(servers);
    const leases = (await manager.streams.list().next()).find(({ config }) => config.name.endsWith('leases'));
    expect(leases.cluster.replicas).toHaveLength(2);
    await servers.nodes[leases.cluster.leader].kill();
    send('while down');
    await holds(second, 'one', 'two', 'while down');
    const third = await start('c', 'hall', connect());
    await second.stop();
    await holds(third, 'one', 'two', 'while down');
    expect(names(a, 'street')).toEqual([]);
  });
});
