// Runs programs on Node's own timers, promises and EventEmitter, one after the other.
// A line of input is a program's source as JSON, and a line of output is its log as JSON.

import { EventEmitter } from 'node:events';
import { readSync, writeSync } from 'node:fs';
import { inspect } from 'node:util';

/** @type {string[]} */
let lines = [];
/**
 * The log up to the failure that would have ended the process, if there was one.
 * @type {string[] | undefined}
 */
let failed;

process.on('unhandledRejection', (reason) => (failed ??= [...lines, `unhandled: ${reason}`]));
process.on('uncaughtException', (error) => (failed ??= [...lines, `threw: ${error}`]));
// Node itself says when a program has no work left.
process.on('beforeExit', () => {
  writeSync(1, `${JSON.stringify(failed ?? [...lines, 'end: finished'])}\n`);
  startNext();
});
startNext();

function startNext() {
  const source = readProgram();
  lines = [];
  failed = undefined;
  const scope = helpers();
  setImmediate(() => new Function(...Object.keys(scope), source)(...Object.values(scope)));
}

/**
 * Blocks, since a stream that waits for input would count as work.
 * @returns {string}
 */
function readProgram() {
  const buffer = Buffer.allocUnsafe(4096);
  let line = '';
  while (!line.endsWith('\n')) {
    const length = readSync(0, buffer);
    if (length === 0) process.exit(0);
    line += buffer.toString('latin1', 0, length);
  }
  return JSON.parse(line);
}

/** The names that a program may use, besides Node's globals. */
function helpers() {
  const emitter = new EventEmitter();
  /** @type {Promise<number>[]} */
  const promises = [];
  /** @type {(() => void)[]} */
  const removers = [];
  /** @param {number} index */
  const kept = (index) => pick(promises, index) ?? Promise.resolve(0);
  /** @type {(method: 'on' | 'once', event: string, listener: (x: number) => void) => void} */
  const listen = (method, event, listener) => {
    emitter[method](event, listener);
    removers.push(() => emitter.off(event, listener));
  };
  const lists = { lines, promises, removers, resolvers: [], timers: [] };
  return { ...lists, emitter, block, countTurns, kept, listen, log, pick, repeat, report, state };
}

/**
 * @param {string | number} label
 * @param {unknown} detail
 */
function log(label, detail) {
  lines.push(`${label}: ${detail}`);
}

/**
 * @template T
 * @param {T[]} items
 * @param {number} index
 * @returns {T | undefined}
 */
function pick(items, index) {
  return items[index % items.length];
}

/** @param {number} milliseconds */
function block(milliseconds) {
  const end = performance.now() + milliseconds;
  const neverSignalled = new Int32Array(new SharedArrayBuffer(4));
  while (performance.now() < end) Atomics.wait(neverSignalled, 0, 0, end - performance.now());
}

/**
 * @param {number} label
 * @param {number} left
 */
function countTurns(label, left) {
  if (left === 0) return;
  queueMicrotask(() => {
    log(label, left);
    countTurns(label, left - 1);
  });
}

/**
 * @param {number} left
 * @param {(left: number) => void} callback
 */
function repeat(left, callback) {
  const interval = setInterval(() => {
    left -= 1;
    if (left === 0) clearInterval(interval);
    callback(left);
  }, 1);
  return interval;
}

/**
 * @param {number} label
 * @param {Promise<Outcome>} combined
 */
function report(label, combined) {
  return combined.then(
    (value) => {
      log(label, `fulfilled ${likeRust(value)}`);
      return label;
    },
    (reason) => {
      log(label, `rejected ${likeRust(reason instanceof AggregateError ? reason.errors : reason)}`);
      throw label;
    },
  );
}

/** @typedef {number | PromiseSettledResult<number>} Item */
/** @typedef {Item | Item[]} Outcome */

/**
 * @param {Outcome} outcome
 * @returns {string}
 */
function likeRust(outcome) {
  if (Array.isArray(outcome)) return `[${outcome.map(likeRust).join(', ')}]`;
  if (typeof outcome === 'number') return `${outcome}`;
  return outcome.status === 'fulfilled' ? `Ok(${outcome.value})` : `Err(${outcome.reason})`;
}

/**
 * JavaScript cannot read a promise's state, but Node's inspector prints it.
 * @param {Promise<number>} promise
 */
function state(promise) {
  return inspect(promise)
    .replace('Promise { <pending> }', 'Pending')
    .replace(/Promise \{ <rejected> (\d+) \}/, 'Rejected($1)')
    .replace(/Promise \{ (\d+) \}/, 'Fulfilled($1)');
}
