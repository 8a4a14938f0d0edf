/* global Dom, Page, Toast, t */
"use strict";

/** Hands text to the reader, on the clipboard or as a file. */
const Transfer = (() => {
  /**
   * The Clipboard API is missing over plain HTTP, and refused in most frames.
   * @param {string} text
   */
  function copyByCommand(text) {
    /** @param {ClipboardEvent} event */
    const supply = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return copied;
  }

  /** @param {string} text */
  async function copy(text, confirmation = t("Copied")) {
    try {
      await navigator.clipboard.writeText(text);
      Toast.show(confirmation);
    } catch {
      Toast.show(copyByCommand(text) ? confirmation : t("The browser did not allow copying."));
    }
  }

  /**
   * @param {string} fileName
   * @param {string} text
   * @param {string} type its media type
   */
  function download(fileName, text, type) {
    const href = URL.createObjectURL(new Blob([text], { type }));
    Dom.el("a", { href, download: fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  Page.register("*", (root, signal) => {
    Dom.on(root, "click", "[data-copy]", ({ dataset }) => copy(dataset.copy ?? ""), signal);
  });

  return { copy, download };
})();
