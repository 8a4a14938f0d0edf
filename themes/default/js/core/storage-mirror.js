/* global Dom, Site */
"use strict";

/**
 * Firefox gives each file on disk a storage of its own, so a pin would never reach the Pinned page.
 * There, every page mirrors the storage of index.html, which it reaches through a hidden frame.
 */
const StorageMirror = (() => {
  const PATIENCE_MS = 1500;
  const isOneDocument = "packed" in document.documentElement.dataset;
  const isNeeded =
    location.protocol === "file:" && navigator.userAgent.includes("Firefox/") && !isOneDocument;
  /** @type {HTMLIFrameElement | undefined} */
  let hub;
  /** @type {Promise<unknown> | undefined} */
  let connected;

  /** @param {Record<string, string>} shared */
  function mirror(shared) {
    const own = Array.from({ length: localStorage.length }, (_, n) => localStorage.key(n) ?? "");
    for (const key of new Set([...own, ...Object.keys(shared)])) {
      if (localStorage.getItem(key) === (shared[key] ?? null)) continue;
      if (key in shared) localStorage.setItem(key, shared[key]);
      else localStorage.removeItem(key);
      dispatchEvent(new StorageEvent("storage", { key }));
    }
  }

  /** Resolves once this page's storage is up to date, or has waited long enough. */
  function connect() {
    return (connected ??= new Promise((resolve) => {
      const src = Site.url("index.html?storage");
      hub = Dom.el("iframe", { name: "agentsite-storage", src, hidden: true });
      addEventListener("message", ({ source, data }) => {
        if (source !== hub?.contentWindow) return;
        resolve(null);
        mirror(data);
      });
      // A page that Back brings out of the browser's cache has missed what changed meanwhile.
      addEventListener("pageshow", ({ persisted }) => persisted && send(null));
      document.head.append(hub);
      setTimeout(resolve, PATIENCE_MS);
    }));
  }

  /** @param {{key: string, text: string | null} | null} change null asks for everything */
  function send(change) {
    hub?.contentWindow?.postMessage(change, "*");
  }

  return { isNeeded, connect, send };
})();
