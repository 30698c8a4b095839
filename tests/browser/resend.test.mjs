// What "A POST that changes something" says of Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { run } from "./helpers.mjs";

test("Chromium sends a POST again after a 408, and not after a 503", async (t) => {
  const posts = { 408: 0, 503: 0 };
  const server = createServer((request, response) => {
    if (request.method !== "POST") return response.end("a page");
    const status = Number(request.url.slice(1));
    posts[status]++;
    response.writeHead(status).end();
  });
  t.after(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await chromium.launch({ executablePath: run("which", process.env.CHROMIUM ?? "chromium") });
  t.after(() => browser.close());

  // It does so only on a connection that it has used before, as it has for the page.
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}`);
  for (const path of ["/503", "/408"]) {
    await page.evaluate(async (path) => (await fetch(path, { method: "POST" })).text(), path);
  }
  assert.equal(posts[503], 1);
  assert.ok(posts[408] > 1);
});
