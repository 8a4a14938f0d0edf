/* global Packed, PackedAddress */
"use strict";

/** The page's place in the site. No page script touches `location` or `history`. */
const Site = (() => {
  /** In a one-file export or an encrypted site, what shows this page and holds the site's files. */
  const packed = typeof Packed === "undefined" ? null : Packed;

  /** Whether this page is in a one-file export, which has no lists, search or curation. */
  const isStandalone = () => "standalone" in document.body.dataset;

  /** This page's path inside the site, such as "sessions/KEY.html". */
  const path = () => document.body.dataset.path ?? "";

  /**
   * The address, from this page, of a path inside the site. It may end in a query or a hash.
   * @param {string} target
   */
  function url(target) {
    if (packed && PackedAddress.isPage(target)) return packed.url(target);
    return "../".repeat(path().split("/").length - 1) + target;
  }

  /**
   * @param {string} key
   * @param {number | null} [step]
   */
  const sessionUrl = (key, step) => url(`sessions/${key}.html${step == null ? "" : `#s${step}`}`);

  /** @param {string} target a path inside the site */
  const go = (target) => (packed ? packed.go(url(target)) : location.assign(url(target)));

  /** The hash without its `#`, not decoded. */
  const hash = () => (packed ? packed.place().hash : location.hash.slice(1));
  const state = () => new URLSearchParams(hash());
  const query = () => new URLSearchParams(packed ? packed.place().query : location.search);

  /** A full address of this page, to hand to someone. */
  function link(withHash = hash()) {
    const end = withHash && `#${withHash}`;
    if (!packed) return location.href.split("#")[0] + end;
    const { path, query } = packed.place();
    return packed.url(path + query + end);
  }

  /**
   * Change the hash, without scrolling and without calling `onChange` listeners.
   * @param {string | URLSearchParams} value
   * @param {{push?: boolean}} [options] with `push`, Back returns to the state before
   */
  function setState(value, { push = false } = {}) {
    const next = String(value);
    if (next === hash()) return;
    try {
      history[push ? "pushState" : "replaceState"](null, "", link(next));
    } catch {
      // Sandboxed frames refuse this, and Safari limits its rate. The page works on regardless.
    }
  }

  /**
   * Keep a value for when Back returns to this page. `remembered` gives it, or null.
   * @param {unknown} value
   */
  function remember(value) {
    try {
      history.replaceState(value, "");
    } catch {
      // As in setState.
    }
  }

  const remembered = () => history.state;

  /**
   * Hear of changes made by links, Back and Forward.
   * @param {() => void} listener
   * @param {AbortSignal} signal
   */
  function onChange(listener, signal) {
    addEventListener("hashchange", listener, { signal });
  }

  /**
   * Hear that `agentsite serve` has rebuilt the site.
   * @param {(fresh: Document) => void} listener gets this page as rebuilt, which it must not change
   * @param {AbortSignal} signal
   */
  function onRebuilt(listener, signal) {
    /** @param {Event} event */
    const hear = (event) => listener(/** @type {CustomEvent} */ (event).detail?.document);
    document.addEventListener("agentsite:rebuilt", hear, { signal });
  }

  return {
    ...{ packed, isStandalone },
    ...{ path, url, sessionUrl, go, link },
    ...{ hash, state, query, setState, remember, remembered },
    ...{ onChange, onRebuilt },
  };
})();
