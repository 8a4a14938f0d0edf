/* global Dom, Page, SessionPage, Timeline, Vendor, Vitals, t */
"use strict";

// The Vitals tab, which is drawn when it is first opened.
Page.register("session", (root, signal) => {
  const page = SessionPage.of(root, signal);
  const panel = Dom.el("div", { class: "vitals" });
  /** @type {AbortController | undefined} */
  let drawn;

  async function enter() {
    if (drawn) return;
    await Vendor.loadBundle("replay");
    const timeline = await Timeline.load(page.transcript.index);
    if (drawn || signal.aborted) return;
    drawn = new AbortController();
    Dom.fill(panel, Vitals.draw(page, timeline, drawn.signal));
  }

  function forget() {
    drawn?.abort();
    drawn = undefined;
  }

  page.tabs.add({
    id: "vitals",
    label: t("Vitals"),
    panel,
    enter: () => Page.reportFailure(enter()),
    isEmpty: () => !page.transcript.index.steps,
  });
  page.onUpdate(() => {
    forget();
    if (!panel.hidden) Page.reportFailure(enter());
  });
  signal.addEventListener("abort", forget);
});
