import { playFlatland } from './flatland/flatland.js';
import { play } from './game.js';
import { showNotice } from './notice.js';

const query = new URLSearchParams(location.search);
try {
  // It is there to be poked at from the console.
  Object.assign(window, { playground: query.has('2d') ? playFlatland() : await play(!query.has('plain')) });
} catch (error) {
  showNotice(`The game could not start: ${error}`);
  throw error;
}
