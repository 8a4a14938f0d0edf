/* global Chunks */
"use strict";

/** Every session of the site, subagents included, most recently active first. */
const Catalog = (() => {
  /** @type {WeakMap<object, {sessions: CatalogSession[], byKey: Map<string, CatalogSession>}>} */
  const unpacked = new WeakMap();

  /** @param {Record<string, unknown[]>} columns */
  function unpack(columns) {
    const names = Object.keys(columns);
    // Copies of one blank object share a shape, which keeps reading them fast.
    const blank = Object.fromEntries(names.map((name) => [name, null]));
    const sessions = columns.key.map((_, index) => {
      /** @type {any} */
      const session = { ...blank };
      for (const name of names) session[name] = columns[name][index];
      return /** @type {CatalogSession} */ (session);
    });
    return { sessions, byKey: new Map(sessions.map((session) => [session.key, session])) };
  }

  async function open() {
    const columns = await Chunks.load("catalog");
    const catalog = unpacked.get(columns) ?? unpack(columns);
    unpacked.set(columns, catalog);
    return catalog;
  }

  return {
    /** Callers share the array and its objects, so they must not change them. */
    load: async () => (await open()).sessions,
    byKey: async () => (await open()).byKey,
  };
})();
