// Puts each printed line on the lane that printed it.

"use strict";

const { StringDecoder } = require("node:string_decoder");
const { isRunning, nearest, siteOf } = require("./callers.cjs");

/** A line costs one more unit of the budget for each so many characters. */
const CHARACTERS = 128;

/** @param {import("./recorder.cjs").Recorder} recorder */
function watchOutput({ trace, budget, guard, lanes }) {
  const decoder = new StringDecoder();
  let unfinished = "";

  const note = guard.hook((/** @type {unknown} */ chunk) => {
    // Node is about to refuse anything else, in its own words.
    if (typeof chunk !== "string" && !ArrayBuffer.isView(chunk)) return;
    const text = decoder.write(/** @type {string} */ (chunk));
    budget.spend(text.length / CHARACTERS);
    if (budget.left <= 0) return;
    const frames = guard.callers(12).filter(isRunning);
    const [track, frame] = [lanes.scriptRuns(frames), nearest(frames)];
    const lines = (unfinished + text).split("\n");
    unfinished = lines.pop() ?? "";
    for (let line of lines) {
      if (budget.left <= 0) return;
      while (line.endsWith("\r")) line = line.slice(0, -1);
      trace.mark(track, "line", line, trace.now(), frame && siteOf(frame));
    }
  });

  // Node makes the stream at its first use, which changes how a pipe behaves. So we wait for that.
  const original = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(process, "stdout"));
  function get() {
    const stdout = original.get?.call(process);
    Reflect.defineProperty(process, "stdout", original);
    const inherited = Object.getPrototypeOf(stdout);
    /** @this {unknown} @param {unknown[]} args */
    function write(...args) {
      if (budget.detailed) note(args[0]);
      return Reflect.apply(inherited.write, this, args);
    }
    Reflect.defineProperty(stdout, "write", { value: write, configurable: true, writable: true });
    return stdout;
  }
  Object.defineProperty(process, "stdout", { ...original, get });
}

module.exports = { watchOutput };
