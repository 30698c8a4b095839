import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

const bell = new EventEmitter();

bell.once("ring", () => {
  console.log("come in");
});
console.log("ding dong");
bell.emit("ring");
await sleep(1000);
console.log("the visitor leaves");
