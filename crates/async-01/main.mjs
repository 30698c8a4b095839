// 11.1: a script sets a timer of one second.
//
// Run it with `node crates/async-01/main.mjs`.
// To run a copy, save `timing.mjs` too: see "Getting started".

import timing, { heure, real } from "../timing/timing.mjs";

timing.start("11.1: a timer");
const start = performance.now();
console.log(`[début du script], ${heure()}`);

setTimeout(() => {
  const time = heure(start);
  console.log(`[fin de l'action asynchrone setTimeout], ${time}`);
}, real(1000));

console.log(`[fin du code principal du script], ${heure(start)}`);
