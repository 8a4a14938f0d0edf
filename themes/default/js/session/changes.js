/* global Dom, Nearby, Page, PartViews, Sides, StepData, Widgets, t, tn */
"use strict";

/** The Changes tab: every edit, grouped by file. Diffs are drawn as they come near. */
const Changes = (() => {
  /**
   * @param {TranscriptIndex} index
   * @param {string} path
   * @param {number} step
   */
  async function drawEdit(index, path, step) {
    const views = [];
    const facts = [];
    let isThisFile = false;
    for (const piece of StepData.pieces(index, "tools", step)) {
      for (const part of await piece()) {
        if (part.view === "file") isThisFile = part.path === path || part.movedTo === path;
        if (!isThisFile) continue;
        if (part.view === "diff") views.push(await PartViews.draw(part));
        else if (part.view === "file") facts.push(PartViews.editFacts(part));
      }
    }
    const link = Dom.el("a", { href: `#s${step}` }, t("Step {n}", { n: step }));
    const missing = Dom.el("p", { class: "description" }, t("The log does not show the lines."));
    return [Dom.el("p", { class: "file" }, link, facts), views.length ? views : missing];
  }

  /**
   * @param {SessionPageApi} page
   * @param {AbortSignal} signal
   */
  function create(page, signal) {
    const { el } = Dom;
    const panel = el("div", { class: "changes" });
    /** @type {Map<string, HTMLElement>} */
    const sections = new Map();
    // Not redrawn under the reader, only when the tab is next entered.
    let isStale = true;
    const observer = Nearby.observer(async (slot) => {
      const { path = "", edit } = slot.dataset;
      Dom.fill(slot, await drawEdit(page.transcript.index, path, Number(edit)));
    });

    /** @param {HTMLElement} item of the rail's list of files */
    function section(item) {
      const path = Dom.find(item, "code").textContent;
      const steps = [...new Set(item.dataset.steps?.split(" "))];
      const edits = steps.map((step) => el("div", { "data-path": path, "data-edit": step }));
      for (const edit of edits) observer.observe(edit);
      const summary = el(
        "summary",
        null,
        Dom.find(item, "code").cloneNode(true),
        el("small", null, tn("{n} edit", "{n} edits", steps.length)),
        Dom.find(item, "i").cloneNode(true),
      );
      sections.set(
        path,
        el("details", { open: true }, summary, el("div", { class: "body" }, edits)),
      );
      return sections.get(path);
    }

    async function draw() {
      if (!isStale) return;
      isStale = false;
      await Sides.complete(page.transcript.index.key, "files");
      const files = Dom.all(document, "[data-list=files] > li").map(section);
      const caveat = t("Changes made by shell commands or by subagents are not listed here.");
      Dom.fill(
        panel,
        files.length
          ? [el("p", { class: "caption" }, caveat), files]
          : Widgets.empty(t("No files were edited"), caveat),
      );
    }

    /** @type {(item: HTMLElement, event: MouseEvent) => void} */
    function showFile(item, event) {
      // In a mode such as Replay, the link leads to the step.
      if (!["transcript", "changes"].includes(page.tabs.current())) return;
      event.preventDefault();
      const showing = page.tabs.show("changes");
      const path = Dom.find(item, "code").textContent;
      Page.reportFailure(showing.then(() => sections.get(path)?.scrollIntoView()));
    }

    Dom.on(document.body, "click", "[data-list=files] > li", showFile, signal);
    signal.addEventListener("abort", () => observer.disconnect());
    page.onUpdate(() => {
      isStale = true;
    });
    const isEmpty = () => !page.rail.querySelector("[data-list=files]");
    return { id: "changes", label: t("Changes"), panel, enter: draw, isEmpty };
  }

  return { create };
})();
