// Listings: side by side, as tabs, and copied.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { LAPTOP, PHONE, root, visit } from "./helpers.mjs";

const FILES = ["crates/async-06/main.mjs", "crates/async-06/src/main.rs"];
const TEXTS = FILES.map((file) => readFileSync(join(root, file), "utf8"));
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

const pair = (page) => page.locator(".columns", { hasText: FILES[0] }).first();
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

test("the listings are whole files, side by side on a laptop", () =>
  visit("async-await.html", { viewport: LAPTOP }, async (page) => {
    const listings = pair(page).locator("code");
    assert.deepEqual(await listings.allTextContents(), TEXTS);
    const [left, right] = await Promise.all([0, 1].map((index) => listings.nth(index).boundingBox()));
    assert.ok(left.y === right.y && left.x + left.width <= right.x);
    assert.equal(await pair(page).getByRole("tab").count(), 0);
  }));

test("Tab reaches Copy, which gives the file's text, and so does selecting it", () =>
  visit("async-await.html", CLIPBOARD, async (page) => {
    await pair(page).getByRole("button", { name: "Copy" }).first().focus();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    assert.equal(await clipboard(page), TEXTS[1]);

    await pair(page).locator("code").first().selectText();
    await page.keyboard.press("ControlOrMeta+C");
    assert.equal((await clipboard(page)).trimEnd(), TEXTS[0].trimEnd());
  }));

test("Copy is there for a finger", () =>
  visit("async-await.html", { viewport: PHONE, hasTouch: true, ...CLIPBOARD }, async (page) => {
    assert.equal(await pair(page).locator(".buttons").first().evaluate((box) => getComputedStyle(box).opacity), "1");
    await pair(page).getByRole("button", { name: "Copy" }).tap();
    assert.equal(await clipboard(page), TEXTS[0]);
  }));

test("on a phone they are tabs, which the keyboard switches", () =>
  visit("async-await.html", { viewport: PHONE }, async (page) => {
    const shown = () => pair(page).locator("figcaption:visible").allTextContents();
    assert.deepEqual(await shown(), [FILES[0]]);
    await pair(page).getByRole("tab", { name: "Rust" }).click();
    assert.deepEqual(await shown(), [FILES[1]]);
    await page.keyboard.press("ArrowRight");
    assert.deepEqual(await shown(), [FILES[0]]);
  }));

test("the tabs stay in reach down a long listing, and the other listing comes into view", () =>
  visit("async-await.html", { viewport: PHONE }, async (page) => {
    await pair(page).getByRole("tab", { name: "Rust" }).click();
    await pair(page).locator(".selected .line").last().evaluate((line) => line.scrollIntoView({ block: "end" }));
    const { x, y, height } = await pair(page).getByRole("tab", { name: "JavaScript" }).boundingBox();
    assert.ok(y >= 0 && y < PHONE.height / 4, `the tab is at ${y}`);
    await page.mouse.click(x + 5, y + height / 2);
    const caption = await pair(page).getByText(FILES[0], { exact: true }).boundingBox();
    assert.ok(caption.y > y && caption.y < PHONE.height / 2, `the listing starts at ${caption.y}`);
  }));

test("without scripts, a phone shows both listings", () =>
  visit("async-await.html", { javaScriptEnabled: false, viewport: PHONE }, async (page) => {
    assert.equal(await pair(page).locator(".listing:visible").count(), 2);
  }));
