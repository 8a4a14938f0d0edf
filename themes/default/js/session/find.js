/* global Dom, Keys, Page, StepBodies, StepData, StepMatches, Widgets, t */
"use strict";

/** Find in the session and its subagents. It reads the text chunks, so it reaches what is folded. */
const SessionFind = (() => {
  const MAX_HITS = 10_000;
  const TYPING_PAUSE = 120;

  /**
   * @param {string} query
   * @returns {Matcher}
   */
  function literal(query) {
    const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");
    return (text) => {
      /** @type {[number, number][]} */
      const found = [];
      for (const { index, 0: match } of text.matchAll(pattern)) {
        if (found.push([index, index + match.length]) > MAX_HITS) break;
      }
      return found;
    };
  }

  /**
   * Gives the button that opens it, and the bar itself.
   * @param {SessionPageApi} page
   * @param {AbortSignal} signal
   */
  function create(page, signal) {
    const label = t("Find in this session");
    const input = Dom.el("input", { type: "search", placeholder: label, "aria-label": label });
    const count = Dom.el("output", { class: "numeric muted" });
    const bar = Dom.el(
      "div",
      { class: "find", hidden: true },
      Dom.el("div", { class: "search-box" }, input),
      count,
      Widgets.iconButton("chevron-up", t("Previous match"), () => move(-1)),
      Widgets.iconButton("chevron-down", t("Next match"), () => move(1)),
      Widgets.iconButton("close", t("Close find"), close),
    );
    const button = Widgets.iconButton("search", label, open);
    let searching = new AbortController();
    let [query, position, timer] = ["", 0, 0];
    let found = { hits: /** @type {StepHit[]} */ ([]), complete: true };

    function open() {
      bar.hidden = false;
      input.focus();
      input.select();
    }

    function reset() {
      searching.abort();
      clearTimeout(timer);
      [query, found, count.value] = ["", { hits: [], complete: true }, ""];
      StepMatches.clear(page.transcript.container);
    }

    function close() {
      reset();
      bar.hidden = true;
      button.focus({ preventScroll: true });
    }

    async function search() {
      reset();
      query = input.value;
      if (!query.trim()) return;
      const { signal: current } = (searching = new AbortController());
      count.value = t("Searching…");
      const { key } = page.transcript.index;
      const result = await StepData.searchFamily(key, literal(query), MAX_HITS, current);
      if (current.aborted) return;
      found = result;
      const from = page.cursor.stepInView();
      position = Math.max(
        0,
        found.hits.findIndex((hit) => StepData.outerStep(hit) >= from),
      );
      await show();
    }

    /** @param {StepHit} hit */
    async function reveal(hit) {
      await page.select(StepData.outerStep(hit), { scroll: false, focus: false });
      /** @type {Parameters<typeof StepBodies.openSubagent>[0]} */
      let steps = page.transcript;
      for (const place of hit.via ?? []) steps = await StepBodies.openSubagent(steps, place);
      return steps.reveal(hit.step);
    }

    async function show() {
      const { hits, complete } = found;
      const hit = hits[position];
      const all = complete ? hits.length : t("{n}+", { n: hits.length });
      count.value = hit ? t("{n} of {all}", { n: position + 1, all }) : t("No matches");
      const step = hit && (await reveal(hit));
      if (step)
        await StepMatches.show(step, hit, literal(query), () => found.hits[position] === hit);
    }

    /** @param {number} by */
    function move(by) {
      if (input.value !== query) return Page.reportFailure(search());
      const { length } = found.hits;
      if (!length) return;
      position = (position + (page.transcript.isReversed() ? -by : by) + length) % length;
      Page.reportFailure(show());
    }

    input.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(() => Page.reportFailure(search()), TYPING_PAUSE);
    });
    bar.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (event.key === "Escape") close();
      else if (event.key === "Enter" && event.target === input) move(event.shiftKey ? -1 : 1);
    });
    signal.addEventListener("abort", reset);
    Keys.bind([{ keys: ["f"], label, run: open }], signal);
    return { button, bar };
  }

  return { create };
})();
