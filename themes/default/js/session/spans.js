/* global Dom */
"use strict";

/** Draws a line of text under spans that may overlap: syntax, colours and changed words. */
const Spans = (() => {
  // render/markdown.py marks the same characters.
  const INVISIBLE =
    // eslint-disable-next-line no-control-regex, no-misleading-character-class -- they are the point
    /[\0-\b\v-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f\u3164\ufeff\uffa0\ufff9-\ufffb\u{e0000}-\u{e01ef}]/gu;

  // Binary output has thousands, and an element for each would freeze the page.
  const MOST_BADGES = 20;

  /** @param {string} character */
  const codeOf = (character) =>
    `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

  /**
   * Text in which characters that hide, or that reorder their neighbours, show their code.
   * @param {string} text
   * @returns {DomChild}
   */
  function visible(text) {
    const hidden = text.match(INVISIBLE);
    if (!hidden) return text;
    if (hidden.length > MOST_BADGES) return text.replace(INVISIBLE, (each) => `⟨${codeOf(each)}⟩`);
    return text.split(INVISIBLE).map((plain, place) => {
      const each = hidden[place];
      return [plain, each && Dom.el("span", { class: "invisible" }, codeOf(each))];
    });
  }

  /**
   * @param {string} text
   * @param {TextSpan[]} [spans]
   * @returns {DomChild}
   */
  function paint(text, spans = []) {
    const inner = spans.flatMap(({ start, end }) => [start, end]).filter((at) => at < text.length);
    const cuts = [...new Set([0, text.length, ...inner])].sort((a, b) => a - b);
    return cuts.slice(1).map((end, place) => {
      const start = cuts[place];
      const over = spans.filter((span) => span.start <= start && end <= span.end);
      const content = visible(text.slice(start, end));
      if (!over.length) return content;
      const style = over.find((span) => span.style)?.style;
      return Dom.el("span", { class: over.map((span) => span.class).join(" "), style }, content);
    });
  }

  /**
   * Cut styled runs of text into lines.
   * @param {{text: string, class?: string, style?: string}[]} runs
   * @returns {TextLine[]}
   */
  function lines(runs) {
    /** @type {(TextLine & {spans: TextSpan[]})[]} */
    const result = [{ text: "", spans: [] }];
    for (const run of runs) {
      for (const [place, text] of run.text.split(/\r{0,2}\n/).entries()) {
        if (place) result.push({ text: "", spans: [] });
        const line = result[result.length - 1];
        const start = line.text.length;
        line.text += text;
        if (text && run.class) {
          line.spans.push({ start, end: line.text.length, class: run.class, style: run.style });
        }
      }
    }
    if (result.length > 1 && !result[result.length - 1].text) result.pop();
    return result;
  }

  return { visible, paint, lines };
})();
