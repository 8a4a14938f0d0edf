/* global Anser, BuiltHtml, Spans, Vendor, hljs */
"use strict";

/** Turns code and terminal output into coloured lines. */
const Colours = (() => {
  const MAX_CHARACTERS = 100_000;
  const LONG_LINE = /^.{3000}/m;
  // The highlighter runs on the page's thread, and odd code takes time by the square of its length.
  // So it gets slices, cut before a top-level paragraph where there is one, until time is up.
  const SLICE = /[^]{1,12000}$|[^]{4000,12000}\n\n(?=\S)|[^]{1,12000}\n|[^]{1,12000}/g;
  const BUDGET_MS = 500;
  /** @type {Record<string, string>} */
  const LANGUAGES = { vue: "xml", svelte: "xml", jsonl: "json", ipynb: "json", mdx: "markdown" };

  /** @param {string} path */
  function languageOf(path) {
    const extension = (path.split(/[./\\]/).at(-1) ?? "").toLowerCase();
    return Object.hasOwn(LANGUAGES, extension) ? LANGUAGES[extension] : extension;
  }

  /** Gives a highlighter with one allowance of time, however many texts it is given. */
  function highlighter() {
    let spent = 0;

    /** @type {(text: string, language: string) => {text: string, class?: string}[]} */
    function runsOf(text, language) {
      if (spent > BUDGET_MS) return [{ text }];
      const start = performance.now();
      const { value } = hljs.highlight(text, { language, ignoreIllegals: true });
      const walker = document.createTreeWalker(BuiltHtml.parse(value), NodeFilter.SHOW_TEXT);
      const runs = [];
      while (walker.nextNode()) {
        const { nodeValue, parentElement } = walker.currentNode;
        runs.push({ text: nodeValue ?? "", class: parentElement?.classList[0] });
      }
      spent += performance.now() - start;
      return runs;
    }

    return async (/** @type {string} */ text, /** @type {string} */ language) => {
      // Parsing HTML would drop a NUL, and take a lone carriage return for a line end.
      const isOdd =
        text.length > MAX_CHARACTERS || LONG_LINE.test(text) || /\0|\r(?!\n)/.test(text);
      if (!isOdd) await Vendor.load("highlight");
      if (isOdd || !hljs.getLanguage(language)) return Spans.lines([{ text }]);
      return Spans.lines((text.match(SLICE) ?? []).flatMap((slice) => runsOf(slice, language)));
    };
  }

  /** @type {(text: string, language: string) => Promise<TextLine[]>} */
  const code = (text, language) => highlighter()(text, language);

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

  return { languageOf, highlighter, code, terminal };
})();
