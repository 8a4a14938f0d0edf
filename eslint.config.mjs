import js from "@eslint/js";
import globals from "globals";

const failsOnDisk = "This fails on file://. Load data with Chunks, and libraries with Vendor.";
const runsMarkup = "Log text must stay text. Build elements with Dom.el.";
const placeIsSites = "A page learns and changes its place only through Site.";

export default [
  { ignores: ["themes/*/vendor/", "site/", "dist/", ".venv/"] },
  js.configs.recommended,
  {
    files: ["themes/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      // A file's top-level constant is what it offers to the others.
      "no-unused-vars": ["error", { vars: "local", argsIgnorePattern: "^_" }],
      "prefer-const": "error",
      "no-restricted-globals": [
        "error",
        ...["fetch", "XMLHttpRequest", "Worker"].map((name) => ({ name, message: failsOnDisk })),
        ...["location", "history"].map((name) => ({ name, message: placeIsSites })),
        { name: "localStorage", message: "Use Prefs, which copes with storage being refused." },
      ],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"].map((property) => ({
          property,
          message: runsMarkup,
        })),
      ],
      "no-restricted-syntax": ["error", { selector: "ImportExpression", message: failsOnDisk }],
    },
  },
  {
    files: [
      "themes/default/js/*.js",
      "themes/default/js/packed/*.js",
      "themes/default/js/core/{site,prefs,storage-mirror}.js",
    ],
    rules: { "no-restricted-globals": "off" },
  },
  {
    files: ["tests/js/**/*.js"],
    languageOptions: { sourceType: "commonjs", globals: globals.node },
  },
];
