/* global Site, StorageMirror */
"use strict";

/** JSON values kept in this browser, or just for this page where storage is refused or full. */
const Prefs = (() => {
  const PREFIX = "agentsite:";
  /** @type {Map<string, unknown>} */
  const unsaved = new Map();

  /** @returns {PreferenceStore} */
  const store = () => Site.packed?.storage() ?? localStorage;

  /**
   * @template T
   * @param {string} name
   * @param {T} fallback
   * @returns {T}
   */
  function get(name, fallback) {
    if (unsaved.has(name)) return /** @type {T} */ (unsaved.get(name)) ?? fallback;
    try {
      return JSON.parse(store().getItem(PREFIX + name) ?? "null") ?? fallback;
    } catch {
      return fallback;
    }
  }

  /**
   * @param {string} name
   * @param {unknown} value null removes it
   * @returns {boolean} whether it will outlast this page
   */
  function set(name, value) {
    try {
      const [key, text] = [PREFIX + name, value === null ? null : JSON.stringify(value)];
      if (text === null) store().removeItem(key);
      else store().setItem(key, text);
      StorageMirror.send({ key, text });
      unsaved.delete(name);
      return true;
    } catch {
      unsaved.set(name, value);
      return false;
    }
  }

  /**
   * Hear that another tab may have changed a value.
   * @param {string} name
   * @param {() => void} listener
   * @param {AbortSignal} signal
   */
  function onChange(name, listener, signal) {
    addEventListener("storage", ({ key }) => key === PREFIX + name && listener(), { signal });
    addEventListener("pageshow", ({ persisted }) => persisted && listener(), { signal });
  }

  return { get, set, onChange };
})();
