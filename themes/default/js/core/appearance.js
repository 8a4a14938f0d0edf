/* global Dom, Page, Prefs, StorageMirror */
"use strict";

/** Light or dark: the system's choice, unless the reader or an embedding page made another. */
const Appearance = (() => {
  const CHANGED = "agentsite:theme";
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;

  const systemTheme = () => (system.matches ? "dark" : "light");
  const isDark = () => (dataset.theme ?? systemTheme()) === "dark";

  /** @param {unknown} theme anything but "light" or "dark" follows the system */
  function apply(theme) {
    if (theme === "light" || theme === "dark") dataset.theme = theme;
    else delete dataset.theme;
    document.dispatchEvent(new Event(CHANGED));
  }

  function toggle() {
    const theme = isDark() ? "light" : "dark";
    // Switching back to what the system has means following it again.
    const choice = theme === systemTheme() ? null : theme;
    Prefs.set("theme", choice);
    apply(choice);
  }

  /**
   * @param {() => void} listener
   * @param {AbortSignal} signal
   */
  function onChange(listener, signal) {
    document.addEventListener(CHANGED, listener, { signal });
    system.addEventListener("change", listener, { signal });
  }

  Page.register("*", (root, signal) => {
    Dom.on(root, "click", "[data-theme-toggle]", toggle, signal);
    const applyChoice = () => apply(Prefs.get("theme", null));
    Prefs.onChange("theme", applyChoice, signal);
    if (StorageMirror.isNeeded) applyChoice();
    addEventListener("message", ({ data }) => data?.type === "theme:set" && apply(data.theme), {
      signal,
    });
  });

  return { isDark, onChange };
})();
