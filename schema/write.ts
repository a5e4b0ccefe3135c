// Writes level.schema.json from the zod schema. Run it with `npx tsx schema/write.ts`, then `npm run format`.
import { writeFileSync } from 'node:fs';
import { levelJsonSchema } from '../src/level/schema/level-schema.js';

writeFileSync(new URL('level.schema.json', import.meta.url), `${JSON.stringify(levelJsonSchema(), null, 2)}\n`);
