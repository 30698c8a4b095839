import { EventEmitter } from "node:events";

const orders = new EventEmitter();
orders.on("order", (order) => console.log(`order ${order}`));

for (const order of [1, 2, 3]) orders.emit("order", order);
console.log("closed");
