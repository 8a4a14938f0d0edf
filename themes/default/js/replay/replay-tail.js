/* global Dom, Format, ReplayBar, t, tn */
"use strict";

/** The line after the last step shown, which says what is going on in between steps. */
const ReplayTail = (() => {
  /**
   * @param {ReplayPlayer} player
   * @param {ReplayTotals} totals
   */
  function activity({ timeline, state, axis, isAtEnd }, { running, subagents }) {
    if (isAtEnd()) return t("End of the session");
    if (!timeline.timed) return t("This log has no times, so it replays step by step.");
    if (state.settled && !state.playing) return t("Paused");
    const squeeze = axis().squeezeAt(state.time);
    if (squeeze?.idle && state.playing) {
      return t("Skipping {time} of idle time", {
        time: Format.duration(squeeze.end - squeeze.start),
      });
    }
    const { at, reach, kinds, waited } = timeline;
    const since = running.length ? at[running[running.length - 1]] : reach[state.step];
    const seconds = Math.floor(state.time - since);
    const time = seconds > 0 && Format.duration(seconds);
    const calls = running.filter((step) => !waited.has(step)).length;
    const agents = subagents.filter(({ isRunning }) => isRunning).length;
    const isUsersTurn = running.length || ["prompt", "typed"].includes(kinds[state.step + 1]);
    let text = isUsersTurn ? t("Waiting for the user") : t("Working");
    if (agents) text = tn("{n} subagent at work", "{n} subagents at work", agents);
    else if (calls) text = tn("Running {n} call", "Running {n} calls", calls);
    else if (squeeze?.idle) text = t("Idle");
    return [text, time, squeeze && state.playing && t("sped up")].filter(Boolean).join(" · ");
  }

  /** @param {ReplayPlayer} player */
  function create(player) {
    const [doing, sums] = [Dom.el("span"), Dom.el("span", { class: "tail-totals" })];
    const element = Dom.el("p", { class: "replay-tail no-print" }, doing, sums);

    /** @param {ReplayTotals} totals */
    function update(totals) {
      const { cost, files } = totals;
      const figures = [
        files.length && tn("{n} file", "{n} files", files.length),
        cost !== null && Format.money(cost),
      ];
      element.classList.toggle("playing", player.state.playing);
      ReplayBar.setText(doing, activity(player, totals));
      ReplayBar.setText(sums, figures.filter(Boolean).join(" · "));
    }

    return { element, update };
  }

  return { create };
})();
