// Reads a PDF as pictures, with Poppler's `pdftoppm`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

/** For each sheet, how far down its ink goes and how much of it is dark, both from 0 to 1. */
function sheets(pdf) {
  const found = [];
  let rest = execFileSync("pdftoppm", ["-gray", "-r", "20", "-"], { input: pdf, maxBuffer: 1 << 28 });
  while (rest.length > 0) {
    const [header, width, height] = rest.toString("latin1", 0, 32).match(/^P5\s(\d+) (\d+)\s255\s/);
    const pixels = rest.subarray(header.length, header.length + width * height);
    const filled = pixels.findLastIndex((grey) => grey < 240) / pixels.length;
    found.push({ filled, dark: pixels.filter((grey) => grey < 100).length / pixels.length });
    rest = rest.subarray(header.length + pixels.length);
  }
  return found;
}

export const QUESTION = "What does the Rust program print?";
export const PREDICT = /Put (them|lines \d+ to \d+) in order/;

/** Fails if a sheet is dark, or half empty. The last may be, and so may those that end at a question. */
export function assertWellPrinted(pdf) {
  const numbered = sheets(pdf).map((sheet, index) => ({ number: index + 1, ...sheet }));
  assert.ok(numbered.length > 1);
  assert.deepEqual(numbered.filter(({ dark }) => dark > 0.1), []);
  const texts = textOf(pdf).split("\f");
  const endsAtQuestion = (number) => texts.slice(number - 1, number + 1).some((text) => text.includes(QUESTION) || PREDICT.test(text));
  assert.deepEqual(numbered.slice(0, -1).filter(({ number, filled }) => filled < 0.5 && !endsAtQuestion(number)), []);
}

export const textOf = (pdf) => execFileSync("pdftotext", ["-", "-"], { input: pdf, encoding: "utf8", maxBuffer: 1 << 28 });
