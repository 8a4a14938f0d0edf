/* global Appearance, Dom, Page, Widgets, t */
"use strict";

// The controls of templates/partials/appearance_menu.html.
Page.register("*", (root, signal) => {
  /** @type {(() => void)[]} */
  const refreshers = [];

  /** @type {(name: AppearanceName, heading: string, choices: [string | null, string][]) => DomChild} */
  function segmented(name, heading, choices) {
    const { element, update } = Widgets.segmented(
      heading,
      choices,
      () => Appearance.chosen(name),
      (choice) => Appearance.choose(name, choice),
    );
    refreshers.push(update);
    return [Dom.el("div", { class: "menu-heading", "aria-hidden": "true" }, heading), element];
  }

  /** @type {(label: string, name: "contrast" | "motion", value: string, isOn: () => boolean) => DomChild} */
  function checkbox(label, name, value, isOn) {
    const box = Dom.el("input", { type: "checkbox" });
    box.onchange = () => Appearance.turn(name, value, box.checked);
    refreshers.push(() => (box.checked = isOn()));
    return Dom.el("label", { class: "check" }, box, label);
  }

  const panel = Dom.el(
    "div",
    { class: "menu-panel" },
    segmented("theme", t("Colours"), [
      [null, t("System")],
      ["light", t("Light")],
      ["dark", t("Dark")],
    ]),
    segmented("text", t("Text size"), [
      [null, t("Normal")],
      ["large", t("Large")],
      ["largest", t("Largest")],
    ]),
    Dom.el("hr"),
    checkbox(t("High contrast"), "contrast", "more", Appearance.isHighContrast),
    checkbox(t("Reduce motion"), "motion", "reduce", Appearance.isStill),
  );
  root.querySelector(".appearance")?.append(panel);
  signal.addEventListener("abort", () => panel.remove());

  const refresh = () => refreshers.forEach((refresher) => refresher());
  refresh();
  Appearance.onChange(refresh, signal);
});
