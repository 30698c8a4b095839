// Keeps the thread inside the builtin that is named, so that the watchdog's interrupts land there.
// It prints how often the result was not the one from before the first interrupt.

const words = Array.from({ length: 40 }, (_, n) => `item${n * 37}`);
const text = words.join(" ");
const rows = words.map((word, n) => ({ word, half: n / 2, list: [n, { word }] }));
const json = JSON.stringify(rows);

/** @type {Record<string, () => unknown>} */
const builtins = {
  "replace with groups": () => text.replace(/([a-z]+)(\d+)/g, "$2-$1"),
  "replace with a function": () => text.replace(/([a-z]+)(\d+)/g, (_, name, number) => number + name),
  match: () => [text.match(/\d+/g), /(\d+) (\w+)$/.test(text), RegExp.$1],
  split: () => [text.split(/(\d)\s/), text.split("item")],
  sort: () => words.toSorted((a, b) => b.length - a.length || (a < b ? -1 : 1)),
  JSON: () => JSON.stringify(JSON.parse(json)),
  Intl: () => [new Intl.NumberFormat("de").format(1234.5), words.toSorted(new Intl.Collator("fr", { numeric: true }).compare)],
  URL: () => new URL("https://name@example.org:81/a/b?c=d#e").pathname,
  clocks: () => [process.hrtime.bigint() <= process.hrtime.bigint(), performance.now() <= performance.now()],
  BigInt: () => 7n ** 900n / 3n ** 400n,
};

const builtin = builtins[process.argv[2]];
const right = `${builtin()}`;
let wrong = 0;
for (const end = Date.now() + 1500; Date.now() < end; ) {
  try {
    if (`${builtin()}` !== right) wrong++;
  } catch {
    wrong++;
  }
}
console.log(`${wrong} wrong`);
