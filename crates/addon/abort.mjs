import { setTimeout as sleep } from "node:timers/promises";
import { uploadWithSignal } from "./cancel.mjs";

const controller = new AbortController();
setTimeout(() => controller.abort(), 100);
try {
  await uploadWithSignal("cat.png", controller.signal);
} catch (/** @type {any} */ error) {
  console.log(`Node: ${error.name}`);
}

await sleep(1500);
console.log("Node: the upload would have ended by now");
