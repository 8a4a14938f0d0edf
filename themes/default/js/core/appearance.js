/* global Page, Prefs, StorageMirror */
"use strict";

/**
 * Colours, contrast, motion and text size: the system's, unless the reader chose otherwise.
 * Each choice is a preference and a `data-` attribute of `<html>`, which js/boot.js sets first.
 */
const Appearance = (() => {
  const CHANGED = "agentsite:appearance";
  const NAMES = /** @type {const} */ (["theme", "contrast", "motion", "text"]);
  const system = {
    theme: matchMedia("(prefers-color-scheme: dark)"),
    contrast: matchMedia("(prefers-contrast: more)"),
    motion: matchMedia("(prefers-reduced-motion: reduce)"),
  };
  const { dataset } = document.documentElement;

  /** @type {(name: keyof typeof system, on: string) => boolean} */
  const isOn = (name, on) => (dataset[name] ? dataset[name] === on : system[name].matches);

  /** @type {(name: AppearanceName, choice: string | null) => void} */
  function apply(name, choice) {
    if (choice === chosen(name)) return;
    if (choice) dataset[name] = choice;
    else delete dataset[name];
    document.dispatchEvent(new Event(CHANGED));
    // Whatever measures rows or draws charts must measure again.
    if (name === "text") dispatchEvent(new Event("resize"));
  }

  /** @param {AppearanceName} name */
  const chosen = (name) => dataset[name] ?? null;

  /** @type {(name: AppearanceName, choice: string | null) => void} null follows the system */
  function choose(name, choice) {
    Prefs.set(name, choice);
    apply(name, choice);
  }

  /** @type {(name: "contrast" | "motion", value: string, on: boolean) => void} */
  function turn(name, value, on) {
    // Going back to what the system has means following it again.
    choose(name, on === system[name].matches ? null : on ? value : "normal");
  }

  /**
   * @param {() => void} listener
   * @param {AbortSignal} signal
   */
  function onChange(listener, signal) {
    document.addEventListener(CHANGED, listener, { signal });
    for (const query of Object.values(system))
      query.addEventListener("change", listener, { signal });
  }

  /** @param {MessageEvent} message from a page that embeds this one */
  function follow({ data }) {
    if (data?.type !== "theme:set") return;
    apply("theme", ["light", "dark"].includes(data.theme) ? data.theme : null);
  }

  Page.register("*", (_, signal) => {
    for (const name of NAMES) {
      const applyChoice = () => apply(name, Prefs.get(name, null));
      Prefs.onChange(name, applyChoice, signal);
      if (StorageMirror.isNeeded) applyChoice();
    }
    addEventListener("message", follow, { signal });
  });

  return {
    ...{ chosen, choose, turn, onChange },
    isDark: () => isOn("theme", "dark"),
    isHighContrast: () => isOn("contrast", "more"),
    isStill: () => isOn("motion", "reduce"),
  };
})();
