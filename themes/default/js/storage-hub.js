"use strict";

// The other end of core/storage-mirror.js. In its hidden frame, the page is only a store.
// Over HTTP this stays off, or any site could frame it and read the reader's preferences.
if (window.name === "agentsite-storage" && location.protocol === "file:" && parent !== window) {
  const report = () => {
    const keys = Array.from({ length: localStorage.length }, (_, n) => localStorage.key(n) ?? "");
    parent.postMessage(
      Object.fromEntries(keys.map((key) => [key, localStorage.getItem(key)])),
      "*",
    );
  };
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    if (!data) report();
    else if (data.text === null) localStorage.removeItem(data.key);
    else localStorage.setItem(data.key, data.text);
  });
  addEventListener("storage", report);
  report();
  window.stop();
}
