"use strict";
/* global Chunks, Curation, Dom */

// `agentsite serve` adds this script to every page. It is in no built site.
(() => {
  const POLL_MS = 500;
  const root = document.documentElement;

  /** @param {Document} page */
  const assetsOf = (page) =>
    [...page.head.querySelectorAll("script[src], link[rel=stylesheet]")]
      .map((element) => element.getAttribute("src") ?? element.getAttribute("href") ?? "")
      .filter((address) => !/chunks\/|vendor\/|pagefind/.test(address))
      .join();
  const assets = assetsOf(document);

  /**
   * The elements that only the build draws, by name.
   * @param {Document} page
   */
  const partsOf = (page) =>
    new Map(Dom.all(page, "[data-live-part]").map((part) => [part.dataset.livePart, part]));
  const shown = new Map([...partsOf(document)].map(([name, part]) => [name, part.cloneNode(true)]));

  /** @param {Document} fresh a part that it leaves unchanged keeps its focus and what is open */
  function replaceParts(fresh) {
    const current = partsOf(document);
    for (const [name, part] of partsOf(fresh)) {
      if (shown.get(name)?.isEqualNode(part)) continue;
      shown.set(name, part);
      current.get(name)?.replaceWith(document.importNode(part, true));
    }
  }

  async function update() {
    const revision = await (await fetch("/_agentsite/revision")).text();
    if (revision === root.dataset.live) return;
    const response = await fetch(location.pathname);
    if (response.status === 404) return location.assign("/");
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    if (assetsOf(fresh) !== assets) return location.reload();
    root.dataset.live = fresh.documentElement.dataset.live;
    Chunks.forget();
    replaceParts(fresh);
    document.dispatchEvent(new CustomEvent("agentsite:rebuilt", { detail: { document: fresh } }));
  }

  // An event stream would hold one of the browser's six connections for each open tab.
  async function poll() {
    let wait = POLL_MS;
    try {
      if (!document.hidden) await update();
    } catch {
      wait *= 10; // the server has stopped, and may come back
    }
    setTimeout(poll, wait);
  }

  if ("saves" in root.dataset) {
    Curation.saveWith(async (body) => {
      const response = await fetch("/_agentsite/curation", {
        method: "POST",
        body,
        // Under the page's own policy, the request would not name its origin.
        referrerPolicy: "same-origin",
      });
      if (!response.ok) throw new Error(await response.text());
    });
  }
  setTimeout(poll, POLL_MS);
})();
