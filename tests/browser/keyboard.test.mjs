// The arrow keys, the skip link and the table of contents.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LAPTOP, PHONE, isInView, unfold, visit } from "./helpers.mjs";

const NARROW = { width: 900, height: 700 };
const focused = (page) => page.locator(":focus").evaluate((it) => it.id || it.textContent);

/** Presses Right, and says whether anything took it for its own, as mdBook does to turn the page. */
async function rightIsTaken(page) {
  await page.evaluate(() => addEventListener("keydown", (event) => (window.pressed = event), { capture: true }));
  await page.keyboard.press("ArrowRight");
  return page.evaluate(() => window.pressed?.defaultPrevented ?? true).catch(() => true);
}

test("Right stays on the page after a click on anything in it", () =>
  visit("promises.html", {}, async (page) => {
    await unfold(page);
    await page.locator(".player").evaluateAll((players) => players.forEach((player) => player.remove()));
    for (const selector of [".cards button", ".choice summary", "main td", ".listing code", ".output", "main > p"]) {
      await page.locator(selector).first().click();
      assert.equal(await rightIsTaken(page), false, selector);
    }
  }));

const stepOf = async (player) => Number(await player.getByRole("slider").inputValue());

for (const [how, arrive] of Object.entries({
  "scrolling to the words about it": (page) =>
    page.locator("main p", { hasText: "arrow keys" }).evaluate((words) => words.scrollIntoView()),
  "a link in the sidebar": (page) => page.locator("#mdbook-sidebar").getByRole("link", { name: /timeline$/ }).first().click(),
})) {
  test(`the arrows step a player after ${how}, and bring it into view`, () =>
    visit("event-loop.html", { viewport: LAPTOP }, async (page) => {
      const player = page.locator(".player").first();
      await arrive(page);
      for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
      assert.match(page.url(), /event-loop\.html/);
      assert.equal(await stepOf(player), 2);
      assert.ok(await isInView(player));
    }));
}

test("the arrows go to the player in view, and not to one that was clicked before", () =>
  visit("blocked-loop.html", {}, async (page) => {
    const players = page.locator(".player:visible");
    await players.first().getByRole("button", { name: "Step" }).click();
    await players.last().evaluate((figure) => figure.scrollIntoView({ block: "center" }));
    await page.keyboard.press("ArrowRight");
    assert.deepEqual([await stepOf(players.first()), await stepOf(players.last())], [1, 1]);
  }));

test("Shift+Tab up a page never leaves the focus under the menu bar", () =>
  visit("compiler-errors.html", { viewport: LAPTOP }, async (page) => {
    const links = page.locator("main td a");
    await links.last().focus();
    for (let left = await links.count(); left > 1; left -= 1) {
      await page.locator(":focus").evaluate((link) => scrollBy(0, link.getBoundingClientRect().top - 60));
      await page.keyboard.press("Shift+Tab");
      assert.ok(await isInView(page.locator(":focus")), await focused(page));
    }
  }));

test("Right scrolls the picture in a compiler message that is wider than a phone", () =>
  visit("compiler-errors.html", { viewport: PHONE }, async (page) => {
    await page.locator(".message .picture").first().press("ArrowRight");
    await page.waitForFunction(() => document.querySelector(".message .picture").scrollLeft > 0);
  }));

test("Right still turns a page that the reader has not entered, with no player near", () =>
  visit("timers.html", {}, async (page) => {
    await page.keyboard.press("ArrowRight");
    await page.waitForURL(/events\.html/);
  }));

test("the first Tab finds a link that skips to the text", () =>
  visit("timers.html", {}, async (page) => {
    await page.keyboard.press("Tab");
    assert.equal(await focused(page), "Skip to the text");
    assert.ok((await page.locator(":focus").boundingBox()).y >= 0);
    await page.keyboard.press("Enter");
    await page.keyboard.press("Tab");
    assert.equal(await page.locator("main :focus").count(), 1);
  }));

test("the keyboard opens the closed contents", () =>
  visit("timers.html", { viewport: NARROW }, async (page) => {
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    assert.equal(await focused(page), "mdbook-sidebar-toggle");
    await page.keyboard.press("Enter");
    await page.locator("#mdbook-sidebar").getByRole("link", { name: "Exercises" }).waitFor();
    await page.keyboard.press("Shift+Tab");
    assert.equal(await page.locator("#mdbook-sidebar :focus").count(), 1);
  }));

test("without scripts, closed contents take no focus, and the keyboard opens them", () =>
  visit("timers.html", { viewport: NARROW, javaScriptEnabled: false }, async (page) => {
    await page.keyboard.press("Tab");
    assert.equal(await focused(page), "mdbook-sidebar-toggle-anchor");
    await page.keyboard.press("Tab");
    assert.equal(await focused(page), "Skip to the text");
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.press("Space");
    await page.locator("#mdbook-sidebar iframe").waitFor();
  }));
