import { memoryBus } from 'portalcast/cluster';
import { shootAcross } from './workers.js';

export default await shootAcross(memoryBus());
