import { EventEmitter } from "node:events";

const editor = new EventEmitter();
editor.once("closing", () => {
  console.log("the draft is saved");
});
console.log("closing");
editor.emit("closing");
console.log("the file is closed");
