/* global Dom, ProseExtras, StepBodies, TextView, Transcript */
"use strict";

/** Brings a match that was found in the text chunks into view, and marks it on the page. */
const StepMatches = (() => {
  const MAX_MARKS = 1000;
  const BLOCKS = "summary > *, p, li, td, th, h3, h4, h5, pre, .lines > div";

  /** @param {ParentNode} root */
  function clear(root) {
    const parents = new Set();
    for (const mark of Dom.all(root, "mark")) {
      parents.add(mark.parentNode);
      mark.replaceWith(mark.textContent);
    }
    for (const parent of parents) parent.normalize();
  }

  /**
   * The text nodes that are log text, by the block that they read as one with.
   * @param {HTMLElement} root
   */
  function textByBlock(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    /** @type {Map<Element | null | undefined, Text[]>} */
    const blocks = new Map();
    const transcript = root.closest(".transcript");
    while (walker.nextNode()) {
      const node = /** @type {Text} */ (walker.currentNode);
      if (node.parentElement?.closest("button, footer, h2, summary > b")) continue;
      if (node.parentElement?.closest(".transcript") !== transcript) continue;
      const block = node.parentElement?.closest(BLOCKS);
      if (!blocks.has(block)) blocks.set(block, []);
      blocks.get(block)?.push(node);
    }
    return blocks.values();
  }

  /**
   * Mark every match. One that crosses elements, as in highlighted code, takes several marks.
   * @param {HTMLElement} root
   * @param {Matcher} matcher
   */
  function markAll(root, matcher) {
    /** @type {HTMLElement[][]} */
    const all = [];
    for (const nodes of textByBlock(root)) {
      let end = 0;
      const starts = nodes.map(({ length }) => (end += length) - length);
      const matches = matcher(nodes.map(({ data }) => data).join("")).slice(0, MAX_MARKS);
      // From the end, since splitting a node leaves the offsets before the cut as they were.
      const marked = matches.reverse().map(([from, to]) =>
        nodes.flatMap((node, place) => {
          const [first, last] = [Math.max(from - starts[place], 0), to - starts[place]];
          if (first >= Math.min(last, node.length)) return [];
          const middle = node.splitText(first);
          if (last - first < middle.length) middle.splitText(last - first);
          const mark = Dom.el("mark");
          middle.replaceWith(mark);
          mark.append(middle);
          return [mark];
        }),
      );
      all.push(...marked.reverse());
    }
    return all;
  }

  /**
   * Unfold whatever hides a hit. Gives the element it is in, and which of its matches it is.
   * @param {HTMLElement} step
   * @param {StepHit} hit
   * @param {Matcher} matcher
   * @returns {Promise<[HTMLElement, number]>}
   */
  async function unfold(step, hit, matcher) {
    ProseExtras.unclamp(step);
    const isOwnText = step.matches(".prompt.raw") && hit.piece === 0 && !step.matches(".long");
    const body = isOwnText ? undefined : await StepBodies.open(step);
    if (!body) return [step, hit.nth];
    if (StepBodies.sourceOf(step) !== hit.source) {
      for (const view of Dom.all(body.element, ".lines")) TextView.reveal(view, matcher, 0);
      return [body.element, hit.nth];
    }
    const view = (await body.piece(hit.piece))[hit.part] ?? body.element;
    return TextView.reveal(view, matcher, hit.nth) ?? [view, hit.nth];
  }

  /**
   * @param {HTMLElement} step
   * @param {StepHit} hit
   * @param {Matcher} matcher
   * @param {() => boolean} isWanted false once the reader has moved on
   */
  async function show(step, hit, matcher, isWanted = () => true) {
    const [element, nth] = await unfold(step, hit, matcher);
    if (!isWanted()) return;
    clear(step.closest("#transcript") ?? step);
    const all = markAll(/** @type {HTMLElement} */ (step.closest(".segment")), matcher);
    /** @param {HTMLElement} parent */
    const within = (parent) => all.filter(([mark]) => parent.contains(mark));
    // What Markdown hides, such as a link's address, matches in the source but not on the page.
    const marks = within(element)[nth] ?? within(element).at(-1) ?? within(step)[0] ?? [];
    for (const mark of marks) mark.className = "active";
    Transcript.unfoldAround(marks[0] ?? element);
    (marks[0] ?? element).scrollIntoView({ block: "center" });
  }

  return { show, clear };
})();
