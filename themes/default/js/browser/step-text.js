/* global Chunks, Dom, t */
"use strict";

/** The text of one step, read from its session's own chunks. */
const StepText = (() => {
  const FOLD_AFTER = { characters: 700, lines: 9 };

  /**
   * @param {string} name of the chunks, without their number
   * @param {number[]} firstSteps of each chunk
   * @param {number} step
   * @returns {Promise<any[] | undefined>}
   */
  async function entryIn(name, firstSteps, step) {
    const number = firstSteps.findLastIndex((first) => first <= step);
    if (number < 0) return undefined;
    const { steps } = await Chunks.load(name + number);
    return steps.find((/** @type {any[]} */ [index]) => index === step);
  }

  /**
   * @param {string} key
   * @param {number} step
   * @returns {Promise<{kind: string, text: string} | null>} null if the session has no such step
   */
  async function load(key, step) {
    const { prose, tools } = await Chunks.load(`${key}-p0`);
    const said = await entryIn(`${key}-p`, prose, step);
    if (said) return { kind: said[1], text: said[3] };
    const call = await entryIn(`${key}-t`, tools, step);
    if (!call) return null;
    const texts = call[3].map((/** @type {{text: string}} */ part) => part.text);
    return { kind: "tool", text: texts.filter(Boolean).join("\n") };
  }

  const STYLED_LENGTH = 50_000;
  const MARKDOWN = new RegExp(
    [
      /^```.*\n(?<fenced>[^]*?)\n?^```$/,
      /(?<table>(?:^\|.*\n?)+)/,
      /^#{1,6} (?<heading>[^#\n].*)/,
      /\*\*(?<bold>[^*\n]+)\*\*/,
      /`(?<code>[^`\n]+)`/,
      /\[(?<label>[^[\]\n]+)\]\((?<address>[^\s()/]*\/[^\s()]*)\)/,
    ]
      .map((pattern) => pattern.source)
      .join("|"),
    "gm",
  );

  /** @param {Record<string, string | undefined>} groups of a match of MARKDOWN */
  function styledPiece({ fenced, table, heading, bold, code, label, address }) {
    const strong = heading ?? bold;
    if (strong) return Dom.el("strong", null, styled(strong));
    if (label) return Dom.el("u", { title: address }, styled(label));
    return Dom.el("code", null, code ?? table ?? fenced);
  }

  /**
   * Just enough of Markdown for an excerpt to read well. The session's page renders all of it.
   * @param {string} text
   * @returns {DomChild}
   */
  function styled(text) {
    /** @type {DomChild[]} */
    const pieces = [];
    let done = 0;
    for (const match of text.slice(0, STYLED_LENGTH).matchAll(MARKDOWN)) {
      pieces.push(text.slice(done, match.index), styledPiece(match.groups ?? {}));
      done = match.index + match[0].length;
    }
    return [pieces, text.slice(done)];
  }

  /** Long text is folded, never cut. */
  function draw(/** @type {{kind: string, text: string}} */ { kind, text }) {
    const content = kind === "tool" ? text.trim() : styled(text.trim());
    const body = Dom.el("div", { class: "step-text", "data-kind": kind }, content);
    const isLong =
      text.length > FOLD_AFTER.characters || text.split("\n").length > FOLD_AFTER.lines;
    if (!isLong) return body;
    const toggle = Dom.el("button", { class: "link-button" });
    toggle.onclick = () => {
      const folded = body.classList.toggle("folded");
      toggle.textContent = folded ? t("Show all") : t("Show less");
    };
    toggle.click();
    return [body, toggle];
  }

  return { load, draw };
})();
