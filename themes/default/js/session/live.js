/* global Dom, Page, Prefs, Site, Widgets, t */
"use strict";

/** Under `agentsite serve`, the page grows in place when its log does. */
const LiveSession = (() => {
  const PREFERENCE = "follow-latest";

  /**
   * Gives the "Follow latest" toggle.
   * @param {SessionPageApi} page
   * @param {AbortSignal} signal
   */
  function create(page, signal) {
    const { transcript, cursor } = page;
    let following = Prefs.get(PREFERENCE, false);
    let queue = Promise.resolve();

    async function showLatest() {
      await transcript.load(transcript.index.steps - 1);
      if (transcript.container.hidden) return;
      transcript.container.scrollIntoView({ block: transcript.isReversed() ? "start" : "end" });
    }

    /** @param {Document} next */
    async function update(next) {
      const rows = Dom.all(next, ".segment").map(({ childNodes }) => {
        const fragment = document.createDocumentFragment();
        fragment.append(...childNodes);
        return fragment;
      });
      const index = JSON.parse(Dom.find(next, "#transcript-index").textContent);
      const showSteps = await transcript.prepareUpdate(index, rows);
      cursor.keepingPlace(() => {
        document.title = next.title;
        Dom.find(page.root, ".session-head").replaceWith(Dom.find(next, ".session-head"));
        if (index.steps) page.root.querySelector(".no-steps")?.remove();
        page.outline.replaceChildren(...Dom.find(next, ".outline").childNodes);
        page.rail.replaceChildren(...Dom.find(next, ".rail").childNodes);
        showSteps();
        page.announceUpdate();
      });
      if (following) await showLatest();
    }

    /** @param {Document} fresh */
    function onRebuilt(fresh) {
      // Other listeners get the same document, so this one takes a copy apart.
      const next = /** @type {Document} */ (fresh.cloneNode(true));
      queue = Page.reportFailure(queue.then(() => update(next))).then();
    }

    const toggle = Widgets.button(
      [Dom.icon("arrow-down"), Dom.el("span", { class: "wide-only" }, t("Follow latest"))],
      () => {
        following = !following;
        toggle.ariaPressed = String(following);
        Prefs.set(PREFERENCE, following);
        if (following) Page.reportFailure(showLatest());
      },
      "quiet small follow-latest",
    );
    toggle.ariaLabel = t("Follow latest");
    toggle.ariaPressed = String(following);
    Site.onRebuilt(onRebuilt, signal);
    return toggle;
  }

  return { create };
})();
