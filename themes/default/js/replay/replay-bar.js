/* global Dom, Player, TimeAxes, Widgets, t */
"use strict";

/** The bar at the foot of a replay. */
const ReplayBar = (() => {
  /** @type {(node: Node, text: string) => void} */
  function setText(node, text) {
    if (node.textContent !== text) node.textContent = text;
  }

  /**
   * @param {ReplayPlayer} player
   * @param {ReturnType<typeof ReplayActions.create>} actions
   * @param {ReturnType<typeof Scrubber.create>} scrubber
   */
  function create(player, actions, scrubber) {
    const { el } = Dom;
    const { timeline, state } = player;
    /** @type {(icon: string, label: string, run: () => void, variant?: string) => HTMLButtonElement} */
    function control(icon, label, run, variant = "quiet") {
      const button = Widgets.button(Dom.icon(icon), run, `${variant} square`);
      button.title = button.ariaLabel = label;
      return button;
    }

    const play = control("play", t("Play"), actions.toggle, "primary play");
    const failure = control("next-failure", t("Next failure"), () => actions.failure(1));
    failure.hidden = !timeline.failures.length;
    const now = el("b");
    const total = timeline.timed
      ? TimeAxes.clockText(timeline.duration)
      : String(timeline.steps - 1);
    const clock = el("p", { class: "replay-clock" }, now, el("span", null, ` / ${total}`));
    now.style.minWidth = `${total.length}ch`;
    const speed = el(
      "select",
      { class: "field", "aria-label": t("Speed"), title: t("Speed") },
      Player.SPEEDS.map((value) => el("option", { value }, `${value}×`)),
    );
    speed.onchange = () => actions.setSpeed(Number(speed.value));
    const skip = el("input", { type: "checkbox" });
    skip.onchange = () => actions.setSkipsIdle(skip.checked);
    const back = Widgets.button(t("Back to playhead"), actions.follow, "small back-to-playhead");
    const link = control(
      "link",
      t("Copy link to this moment"),
      actions.copyLink,
      "quiet wide-only",
    );
    const element = el(
      "section",
      { class: "replay-bar no-print", "aria-label": t("Replay") },
      el(
        "div",
        { class: "transport" },
        play,
        control("chevron-left", t("Previous step"), () => actions.step(-1)),
        control("chevron-right", t("Next step"), () => actions.step(1)),
        control("next-prompt", t("Next prompt"), () => actions.prompt(1)),
        failure,
      ),
      scrubber.element,
      clock,
      el(
        "div",
        { class: "replay-options" },
        speed,
        timeline.timed && el("label", { class: "check" }, skip, t("Skip idle")),
        link,
      ),
      back,
      scrubber.tip,
    );

    /** @param {boolean} isFollowing */
    function update(isFollowing) {
      const label = state.playing ? t("Pause") : player.isAtEnd() ? t("Play again") : t("Play");
      if (play.title !== label) {
        play.title = play.ariaLabel = label;
        // The icon stays the same element, or a click that began on it would be lost.
        Dom.find(play, "i").className = `icon icon-${state.playing ? "pause" : "play"}`;
      }
      setText(now, timeline.timed ? TimeAxes.clockText(state.time) : String(state.step));
      if (speed.value !== String(state.speed)) speed.value = String(state.speed);
      skip.checked = state.skipsIdle;
      if (back.hidden !== isFollowing) back.hidden = isFollowing;
      scrubber.update();
    }

    return { element, update, focus: () => play.focus({ preventScroll: true }) };
  }

  return { create, setText };
})();
