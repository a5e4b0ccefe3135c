// Ids are unique among all workers and all their runs: each takes blocks of them from a shared counter.
import type { Scene } from '../scene/scene.js';
import type { Bus } from './bus/bus.js';
import { retrieve, store } from './bus/stored.js';
import type { Waits } from './waits.js';

const KEY = 'id blocks';
const BLOCK = 2 ** 24;

/** The number of a block that nobody has had. */
export async function takeBlock({ shared }: Bus): Promise<number> {
  for (;;) {
    const entry = await shared.read(KEY);
    const block = 1 + (entry?.value ? retrieve<number>(entry.value, 'the id counter') : 0);
    if ((await shared.write(KEY, store(block), entry?.revision ?? 0)) !== null) return block;
  }
}

export class IdSupply {
  private runsLowAt = Infinity;

  constructor(
    private readonly scene: Scene,
    private readonly bus: Bus,
    private readonly waits: Waits,
    block: number,
  ) {
    this.use(block);
  }

  /** Moves on to a new block well before this one ends. */
  topUp(): void {
    if (this.scene.serials < this.runsLowAt) return;
    this.runsLowAt = Infinity;
    this.waits.run(this.waits.persist(() => takeBlock(this.bus)).then((block) => this.use(block)));
  }

  private use(block: number): void {
    this.scene.serials = block * BLOCK;
    this.runsLowAt = (block + 0.5) * BLOCK;
  }
}
