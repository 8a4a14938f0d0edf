/* global Site */
"use strict";

/** A list's filters and order, mirrored in the URL's hash. */
const ListStates = (() => {
  /**
   * @param {() => void} redraw
   * @param {AbortSignal} signal
   */
  function create(redraw, signal) {
    const state = {
      params: Site.state(),

      /** @param {string} name */
      get: (name) => state.params.get(name) ?? "",

      /**
       * @param {(params: URLSearchParams) => void} edit
       * @param {{push?: boolean}} [options] without `push`, Back passes over this change
       */
      change(edit, { push = true } = {}) {
        edit(state.params);
        Site.setState(state.params, { push });
        redraw();
      },

      /**
       * @param {Record<string, string>} values an empty one is removed
       * @param {{push?: boolean}} [options]
       */
      set(values, options) {
        state.change((params) => {
          for (const [name, value] of Object.entries(values)) {
            if (value) params.set(name, value);
            else params.delete(name);
          }
        }, options);
      },
    };
    Site.onChange(() => {
      state.params = Site.state();
      redraw();
    }, signal);
    return state;
  }

  return { create };
})();
