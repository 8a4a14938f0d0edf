/* global Curation, Dom, Page, Site, StepData, Transcript, Transfer, Widgets, t */
"use strict";

/** The buttons of a step. One set moves to whichever step is pointed at, so rows stay small. */
const StepTools = (() => {
  /**
   * @param {number} step
   * @param {string} key
   */
  function copyLink(step, key) {
    const address = new URL(Site.sessionUrl(key, step), Site.link());
    return Transfer.copy(address.href, t("Link copied"));
  }

  /** @param {HTMLElement} step */
  async function copyText(step) {
    const { transcript, index } = Transcript.placeOf(step);
    const pieces = StepData.pieces(transcript.index, "prose", index);
    const isMessage = step.matches(".prompt, .reply");
    const text = await StepData.text(pieces, ({ name }) => !isMessage || name !== "event");
    await Transfer.copy(isMessage ? text : text.trim());
  }

  /**
   * Gives the function that adds an action.
   * @param {TranscriptView} transcript
   * @param {AbortSignal} signal
   */
  function create({ container, onSteps, index: { key: ownKey } }, signal) {
    const tools = Dom.el("div", { class: "step-tools no-print" });
    /** @type {StepAction[]} */
    const actions = [
      { icon: "link", label: t("Copy link to this step"), run: copyLink },
      {
        icon: "pin",
        label: t("Pin this step"),
        applies: () => !Site.isStandalone(),
        pressed: (step, key) => Curation.isPinned(key, step),
        run: (step, key) => Curation.setPinned(key, step, !Curation.isPinned(key, step)),
      },
    ];

    /** @param {HTMLElement} step */
    function attach(step) {
      const home = step.matches("details") ? step.querySelector(":scope > .body") : step;
      if (!home || home === tools.parentElement || home.matches("div.event, div.thinking")) return;
      const { transcript, index } = Transcript.placeOf(step);
      const { key } = transcript.index;
      const offered = actions.filter(({ applies }) => applies?.(index, key) ?? true);
      const buttons = offered.map(({ icon, label, run, pressed }) => {
        const button = Widgets.iconButton(icon, label, async () => {
          await run(index, key);
          if (pressed) button.ariaPressed = String(pressed(index, key));
        });
        if (pressed) button.ariaPressed = String(pressed(index, key));
        return button;
      });
      const copy = () => Page.reportFailure(copyText(step));
      Dom.fill(
        tools,
        step.dataset.cost && Dom.el("span", { title: t("Cost of this step") }, step.dataset.cost),
        !step.matches(".call") && Widgets.iconButton("copy", t("Copy text"), copy),
        buttons,
      );
      home.append(tools);
    }

    /** @param {HTMLElement[]} steps */
    function markPins(steps) {
      for (const step of steps) {
        step.classList.toggle("pinned", Curation.isPinned(ownKey, Number(step.dataset.step)));
      }
    }

    // On a touch screen the buttons take up room, so they must not move between press and release.
    const pointAt = (/** @type {HTMLElement} */ step, /** @type {PointerEvent} */ event) =>
      event.pointerType === "mouse" && !event.buttons && attach(step);
    Dom.on(container, "pointermove", "[data-step]", pointAt, signal);
    Dom.on(container, "click", "[data-step]", attach, signal);
    Dom.on(container, "keyup", "[data-step]", attach, signal);
    Page.reportFailure(Curation.ready().then(() => onSteps(markPins)));
    Curation.onChange(() => markPins(Dom.all(container, "[id]")), signal);
    return (/** @type {StepAction} */ action) => void actions.push(action);
  }

  return { create, copyLink };
})();
