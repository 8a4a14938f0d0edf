/* global Anser, BuiltHtml, Spans, Vendor, hljs */
"use strict";

/** Turns code and terminal output into coloured lines. */
const Colours = (() => {
  // The highlighter runs on the page's thread, and is slowest on minified code.
  const MAX_CHARACTERS = 100_000;
  const LONG_LINE = /^.{3000}/m;
  /** @type {Record<string, string>} */
  const LANGUAGES = { vue: "xml", svelte: "xml", jsonl: "json", ipynb: "json", mdx: "markdown" };

  /** @param {string} path */
  function languageOf(path) {
    const extension = (path.split(/[./\\]/).at(-1) ?? "").toLowerCase();
    return Object.hasOwn(LANGUAGES, extension) ? LANGUAGES[extension] : extension;
  }

  /**
   * @param {string} text
   * @param {string} language
   */
  async function code(text, language) {
    const plain = () => Spans.lines([{ text }]);
    if (text.length > MAX_CHARACTERS || LONG_LINE.test(text)) return plain();
    await Vendor.load("highlight");
    // Parsing HTML would drop a NUL, and take a lone carriage return for a line end.
    if (!hljs.getLanguage(language) || /\0|\r(?!\n)/.test(text)) return plain();
    const { value } = hljs.highlight(text, { language, ignoreIllegals: true });
    const walker = document.createTreeWalker(BuiltHtml.parse(value), NodeFilter.SHOW_TEXT);
    const runs = [];
    while (walker.nextNode()) {
      const { nodeValue, parentElement } = walker.currentNode;
      runs.push({ text: nodeValue ?? "", class: parentElement?.classList[0] });
    }
    return Spans.lines(runs);
  }

  /** @param {StepPart} part */
  async function terminal({ text, ansi }) {
    // A progress bar redraws its line. Each state gets a line, so that nothing is hidden.
    const unwound = (ansi ?? text).replace(/\r+\n?/g, "\n");
    if (!ansi) return Spans.lines([{ text: unwound }]);
    // Anser has no browser build. Its script defines a global class, then assigns to `module`.
    Object.assign(window, { module: {} });
    await Vendor.load("anser");
    Reflect.deleteProperty(window, "module");
    return Spans.lines(
      Anser.ansiToJson(unwound).map((run) => ({
        text: run.content,
        class: [run.fg && "fg", run.bg && "bg", ...run.decorations]
          .filter(Boolean)
          .map((name) => `ansi-${name}`)
          .join(" "),
        style: `--fg:rgb(${run.fg ?? "0,0,0"});--bg:rgb(${run.bg ?? "0,0,0"})`,
      })),
    );
  }

  return { languageOf, code, terminal };
})();
