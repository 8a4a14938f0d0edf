/* global Dom, Keys, t */
"use strict";

/** The tabs over the transcript. One either has a panel, or is a mode of the transcript. */
const SessionTabs = (() => {
  /**
   * @param {HTMLElement} transcript
   * @param {(id: string) => void} onChosen called when the reader picks one
   * @param {AbortSignal} signal
   */
  function create(transcript, onChosen, signal) {
    const element = Dom.el("div", { class: "tabs", role: "group", "aria-label": t("Views") });
    /** @type {Map<string, {tab: SessionTab, button: HTMLElement, scroll?: number}>} */
    const tabs = new Map();
    let current = "transcript";

    /** @param {SessionTab} tab */
    function add(tab) {
      const button = Dom.el(
        "button",
        { "data-tab": tab.id, onclick: () => choose(tab.id) },
        tab.label,
      );
      if (tab.id === current) button.ariaCurrent = "true";
      tabs.set(tab.id, { tab, button });
      element.append(button);
      function run() {
        if (button.hidden) return false;
        // The focus may be in what is about to be hidden, and Tab would then pass over the panel.
        button.focus({ preventScroll: true });
        button.click();
      }
      Keys.bind([{ keys: [String(tabs.size)], label: tab.label, run }], signal);
      refresh();
      if (!tab.panel) return;
      tab.panel.hidden = true;
      transcript.after(tab.panel);
    }

    /**
     * Switch without touching the address.
     * @param {string} id
     */
    async function activate(id) {
      const [from, to] = [tabs.get(current), tabs.get(id)];
      if (!from || !to || from === to) return;
      const [leaving, entering] = [from.tab.panel ?? transcript, to.tab.panel ?? transcript];
      const barIsStuck = leaving.getBoundingClientRect().top < element.getBoundingClientRect().top;
      from.tab.leave?.();
      from.scroll = scrollY;
      [from.button.ariaCurrent, to.button.ariaCurrent] = [null, "true"];
      leaving.hidden = true;
      entering.hidden = false;
      current = id;
      if (leaving !== entering && barIsStuck) entering.scrollIntoView();
      if (leaving !== entering && to.scroll) scrollTo(0, to.scroll);
      await to.tab.enter?.();
    }

    /** @param {string} id */
    function choose(id) {
      if (id !== current) onChosen(id);
      return activate(id);
    }

    /** A tab with nothing to show is not offered, until a rebuild gives it something. */
    function refresh() {
      for (const { tab, button } of tabs.values()) button.hidden = tab.isEmpty?.() ?? false;
    }

    add({ id: "transcript", label: t("Transcript") });
    return { element, add, activate, refresh, show: choose, current: () => current };
  }

  return { create };
})();
