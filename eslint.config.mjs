import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "vendor/"] },
  js.configs.recommended,
  { files: ["**/*.mjs", "**/*.cjs"], languageOptions: { globals: globals.node } },
  {
    files: ["xtask/timeline/node/*.cjs"],
    rules: {
      "no-restricted-syntax": ["error", {
        selector: "Literal[regex], Identifier[name=RegExp], MemberExpression[property.name=/^(match|matchAll|search)$/]",
        message: "The recorder may run in the middle of a script's own match, and would overwrite it. See watchdog.cjs.",
      }],
    },
  },
  // A page opened from a file cannot load modules, so these are plain scripts.
  { files: ["book/theme/*.js", "xtask/timeline/player/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["tests/browser/*.mjs"], languageOptions: { globals: globals.browser } },
];
