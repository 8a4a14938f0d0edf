/* global Dom, Spans, t, tn */
"use strict";

/** Lines of code or output. A long text shows its head and tail, and the rest on request. */
const TextView = (() => {
  const LINES_AT_ONCE = 1000;
  const CHARACTERS_AT_FIRST = 1500;
  const CHARACTERS_AT_ONCE = 200_000;
  // A coloured span costs as much to draw as this many characters.
  const SPAN_WEIGHT = 10;
  const AROUND_A_MATCH = 3;
  /** @type {WeakMap<Element, (matcher: Matcher, nth: number) => [HTMLElement, number] | undefined>} */
  const revealers = new WeakMap();

  /**
   * @param {TextLine} line
   * @param {number} length how much of it to show
   * @returns {HTMLElement}
   */
  function drawLine(line, length = CHARACTERS_AT_FIRST) {
    const element = Dom.el("div", { class: line.class, "data-n": line.numbers });
    const rest = line.text.length - length;
    const showRest = () => element.replaceWith(drawLine(line, length + CHARACTERS_AT_ONCE));
    const label = t("Show {n} more characters", { n: Math.min(rest, CHARACTERS_AT_ONCE) });
    // Painting takes time by the square of the spans.
    const spans = line.spans?.slice(0, 500);
    Dom.fill(
      element,
      Spans.paint(line.text.slice(0, length), spans),
      rest > 0 && Dom.el("button", { class: "link-button", onclick: showRest }, label),
    );
    return element;
  }

  /**
   * @param {TextLine[]} lines
   * @param {{head?: number, tail?: number, class?: string}} [options]
   */
  function create(lines, { head = 14, tail = 8, class: extraClass = "" } = {}) {
    const view = Dom.el("div", { class: `lines ${extraClass}` });
    /** @type {Map<number, HTMLElement>} */
    const drawn = new Map();

    /**
     * @param {number} from
     * @param {number} to
     */
    function show(from, to) {
      for (let i = Math.max(from, 0); i < Math.min(to, lines.length); i++) {
        if (!drawn.has(i)) drawn.set(i, drawLine(lines[i]));
      }
      let next = 0;
      /** @type {DomChild[]} */
      const rows = [];
      for (const i of [...drawn.keys(), lines.length].sort((a, b) => a - b)) {
        rows.push(i > next && gap(next, i), drawn.get(i));
        next = i + 1;
      }
      Dom.fill(view, rows);
    }

    /**
     * @param {number} from
     * @param {number} to
     */
    function gap(from, to) {
      let count = 0;
      for (let size = 0; count < Math.min(to - from, LINES_AT_ONCE) && size < CHARACTERS_AT_ONCE;) {
        const { text, spans = [] } = lines[from + count++];
        size += Math.min(text.length, CHARACTERS_AT_FIRST) + SPAN_WEIGHT * spans.length;
      }
      const label =
        count < to - from
          ? t("Show {n} of {all} more lines", { n: count, all: to - from })
          : tn("Show {n} more line", "Show {n} more lines", count);
      const onclick = () => {
        // The browser would otherwise hold the tail in place, and scroll the new lines away.
        const top = scrollY;
        show(from, from + count);
        scrollTo({ top });
        drawn.get(from)?.setAttribute("tabindex", "-1");
        drawn.get(from)?.focus({ preventScroll: true });
      };
      return Dom.el("button", { class: "gap", onclick }, label);
    }

    revealers.set(view, (matcher, nth) => {
      for (const [i, line] of lines.entries()) {
        const matches = matcher(line.text);
        if (nth < matches.length) {
          if (line.text.length > CHARACTERS_AT_FIRST) {
            drawn.set(i, drawLine(line, matches[nth][1] + CHARACTERS_AT_FIRST));
          }
          show(i - AROUND_A_MATCH, i + AROUND_A_MATCH + 1);
          return [/** @type {HTMLElement} */ (drawn.get(i)), nth];
        }
        nth -= matches.length;
      }
    });

    const width = lines.reduce((widest, { numbers }) => Math.max(widest, numbers?.length ?? 0), 0);
    if (width) view.style.setProperty("--digits", String(width));
    // A fold of a few lines would save nothing.
    show(0, lines.length <= head + tail + 6 ? lines.length : head);
    show(lines.length - tail, lines.length);
    return view;
  }

  /**
   * Unfold a view's `nth` match. Gives its line, and which of that line's matches it is.
   * @param {Element} view
   * @param {Matcher} matcher
   * @param {number} nth
   */
  const reveal = (view, matcher, nth) => revealers.get(view)?.(matcher, nth);

  return { create, reveal };
})();
