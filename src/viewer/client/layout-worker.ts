import { type LayoutJob, startLayout } from './layout.js';

const ROUNDS = 20;
const STEPS_IN_A_ROUND = 15;

/** Lays out a large graph beside the page, which stays usable and shows each round as it ends. */
addEventListener('message', ({ data }: MessageEvent<LayoutJob>) => {
  const advance = startLayout(data);
  for (let round = 0; round < ROUNDS; round++) postMessage(advance(STEPS_IN_A_ROUND));
});
