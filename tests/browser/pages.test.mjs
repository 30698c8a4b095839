// What must hold on every page, and in every theme.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LAPTOP, PHONE, pages, seriousFindings, setTheme, unfold, visit } from "./helpers.mjs";

/** Words of inline code that are drawn on more than one line. A long one may break between its tokens. */
const brokenWords = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("main :not(pre) > code")].flatMap((code) => {
      const broken = [];
      const texts = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) {
        for (const { 0: word, index } of texts.currentNode.data.matchAll(/\S+/g)) {
          const range = new Range();
          range.setStart(texts.currentNode, index);
          range.setEnd(texts.currentNode, index + word.length);
          if (range.getClientRects().length > 1 && word.length < 30) broken.push(word);
        }
      }
      return broken;
    }),
  );

/** Where a line of code or output wraps within a name, a number or an option. */
const brokenTokens = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("main .line")].filter((line) => line.offsetHeight > 25).flatMap((line) => {
      const broken = [];
      const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) {
        if (texts.currentNode.parentElement.closest(".english")) continue;
        // A longer one may not fit beside its indent.
        for (const { 0: token, index } of texts.currentNode.data.matchAll(/(?<![\w-])[\w-]{2,16}(?![\w-])/g)) {
          const range = new Range();
          range.setStart(texts.currentNode, index);
          range.setEnd(texts.currentNode, index + token.length);
          if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(`${token} in ${line.textContent}`);
        }
      }
      return broken;
    }),
  );

/** Lines of at most 72 columns that wrap, in listings that stand side by side. */
const wrappedLines = (page) =>
  page.locator(".columns code > .line:not(:first-child)").evaluateAll((lines) =>
    lines.filter((line) => line.textContent.trimEnd().length <= 72 && line.offsetHeight > 25).map((line) => line.textContent),
  );

const overflow = (page, selector) =>
  page.locator(selector).evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.outerHTML.slice(0, 200)));

test("the table of contents has the pages that are tested here", () =>
  visit("toc.html", {}, async (page) => {
    assert.deepEqual(await page.locator("a").evaluateAll((links) => links.map((link) => link.getAttribute("href"))), pages);
  }));

// Checking contrast is slow, and colours come from the theme: the tests below do that.
const WITHOUT_CONTRAST = { rules: { "color-contrast": { enabled: false } } };

for (const name of pages) {
  test(`${name} is sound on a laptop and on a phone`, () =>
    visit(name, { viewport: LAPTOP }, async (page) => {
      assert.doesNotMatch(await page.locator("main").textContent(), /\{\{#|ANCHOR/);
      assert.equal(await page.locator(".play-button").count(), 0);
      // A list that was wrapped as a paragraph has its second number inside its first item.
      assert.deepEqual(await page.locator("main ol > li", { hasText: /[.:]\s2\.\s/ }).allTextContents(), []);

      // An open player or output would tell the answer.
      for (const question of await page.locator(".predict, .puzzle").all()) {
        assert.equal(await question.locator(".player, .output, .why, figcaption").locator("visible=true").count(), 0);
      }
      // Only a puzzle's Rust prints something other than its script.
      assert.equal(await page.locator(".player:not(.puzzle *) .notice", { hasText: "differ" }).count(), 0);
      assert.equal(await page.locator("div:has(> .predict) + div > .wide > .player").count(), 0);

      await unfold(page);
      assert.deepEqual(await overflow(page, "html, .page, .message, .picture"), []);
      assert.deepEqual(await wrappedLines(page), []);
      assert.deepEqual(await brokenWords(page), []);

      await page.setViewportSize(PHONE);
      await page.reload();
      await unfold(page);
      await page.evaluate(() => document.fonts.ready.then(() => new Promise(requestAnimationFrame)));
      assert.deepEqual(await overflow(page, "html, .page, .message, .table-wrapper"), []);
      assert.deepEqual(await brokenTokens(page), []);
      assert.deepEqual(await brokenWords(page), []);
      assert.deepEqual(await seriousFindings(page, WITHOUT_CONTRAST), []);
    }));
}

test("on a phone, a wide table keeps each Node name with its Rust, under their headings", () =>
  visit("at-work/many.html", { viewport: PHONE }, async (page) => {
    const row = page.locator("tr", { hasText: "Promise.any" }).first();
    await row.evaluate((row) => row.scrollIntoView({ block: "center" }));
    const cells = await row.locator("td").evaluateAll((cells) =>
      cells.map((cell) => [getComputedStyle(cell, "::before").content, cell.getBoundingClientRect().right <= innerWidth]),
    );
    const headings = await page.locator("table", { has: row }).first().locator("th").allTextContents();
    assert.deepEqual(cells, headings.map((heading) => [`"${heading}"`, true]));

    await page.setViewportSize(LAPTOP);
    await page.locator("table", { has: row }).first().locator("thead").waitFor();
  }));

test("the event loop has three steps", () =>
  visit("event-loop.html", {}, async (page) => {
    assert.equal(await page.locator("#in-node ~ ol").first().locator("li").count(), 3);
  }));

test("on a phone, a table is stacked before its text is squeezed", () =>
  visit("appendix/commands.html", { viewport: PHONE }, (page) => page.locator(".stacked", { hasText: "--busy SECONDS" }).waitFor()));

for (const [name, prose] of [["stuck.html", "Likely cause"], ["compiler-errors.html", "cannot be sent between threads"]]) {
  test(`on a phone, the prose of a message in ${name} wraps, and its picture scrolls`, () =>
    visit(name, { viewport: PHONE }, async (page) => {
      const message = page.locator(".message", { hasText: prose }).first();
      const { x, width } = await message.locator(".line", { hasText: prose }).first().boundingBox();
      assert.ok(x + width <= PHONE.width);
      assert.notDeepEqual(await overflow(message, ".picture"), []);
    }));
}

test("without scripts, a dark page has enough contrast", () =>
  visit("promises.html", { colorScheme: "dark" }, async (page) => {
    // axe needs scripts, so this takes away only the class that says they run.
    await page.locator("html").evaluate((html) => (html.className = "light"));
    await page.locator("#mdbook-sidebar").evaluate((sidebar) => sidebar.remove());
    await page.locator("main pre").evaluateAll((blocks) => blocks.forEach((block) => block.remove()));
    assert.deepEqual(await seriousFindings(page, { runOnly: ["color-contrast"] }), []);
  }));

// This page has a table, a puzzle, a question and code, and the search leaves marks in all of them.
for (const theme of ["light", "rust", "coal", "navy", "ayu"]) {
  test(`a section, its marks and the search's results read in the ${theme} theme`, () =>
    visit("promises.html", { reducedMotion: "reduce" }, async (page) => {
      await setTheme(page, theme);
      await page.goto(`${page.url()}?highlight=promise`);
      await page.evaluate(() => {
        // One of each kind is enough.
        document.querySelectorAll(".puzzle").forEach((puzzle, index) => index > 0 && puzzle.remove());
        // A theme's headings are checked in the size of its text.
        document.querySelectorAll("main :is(h1, h2, h3)").forEach((heading) => (heading.style.font = "inherit"));
      });
      await unfold(page);
      assert.ok((await page.locator("main th").count()) > 0 && (await page.locator("main mark").count()) > 0);
      assert.deepEqual(await seriousFindings(page), []);

      await page.locator("main").evaluate((main) => main.replaceChildren());
      await page.keyboard.press("/");
      await page.locator("#mdbook-searchbar").pressSequentially("E0373");
      await page.locator("#mdbook-searchresults-header", { hasText: "E0373" }).waitFor();
      assert.deepEqual(await seriousFindings(page), []);
    }));
}
