/* global Dom, Site, StorageMirror, Strings, Toast */
"use strict";

/** Starts and stops the scripts of the page that is shown. */
const Page = (() => {
  /** @type {{kind: string, mount: Mount}[]} */
  const registered = [];
  let mounted = new AbortController();

  /**
   * Run `mount` on each page of this kind, or on all pages for "*". Whatever it leaves running
   * must stop when its signal aborts.
   * @param {string} kind
   * @param {Mount} mount
   */
  function register(kind, mount) {
    registered.push({ kind, mount });
  }

  /** `root` gets `data-mounted` once every script has finished starting. */
  async function mount(root = document.body) {
    unmount();
    const { signal } = (mounted = new AbortController());
    signal.addEventListener("abort", () => delete root.dataset.mounted);
    if (StorageMirror.isNeeded) await StorageMirror.connect();
    if (signal.aborted) return;
    const own = registered.filter(({ kind }) => kind === "*" || kind === root.dataset.page);
    await Promise.all(own.map(async (script) => script.mount(root, signal)).map(reportFailure));
    if (!signal.aborted) root.dataset.mounted = "";
  }

  function unmount() {
    mounted.abort();
  }

  /**
   * Tell the reader if this work fails.
   * @param {Promise<unknown>} work
   */
  function reportFailure(work) {
    return work.catch((error) => {
      console.error(error);
      Toast.show(Strings.t("Part of this page did not load. {why}", { why: error.message }));
    });
  }

  /**
   * The value in `<script type="application/json" id="...">`.
   * @param {string} id
   */
  function data(id) {
    return JSON.parse(Dom.find(document, `#${id}`).textContent);
  }

  document.addEventListener("DOMContentLoaded", () => Site.packed || mount());
  return { register, mount, unmount, reportFailure, data };
})();
