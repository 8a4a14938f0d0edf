/* global Site */
"use strict";

/** A replay's part of the address: `#tab=replay&t=93.5` or `&step=12`, with optional settings. */
const ReplayAddress = (() => {
  /** @param {string | null | undefined} text */
  const number = (text) => (text && Number.isFinite(Number(text)) ? Number(text) : null);

  function read() {
    const state = Site.state();
    const step = number(state.get("step") ?? /^s(\d+)(&|$)/.exec(Site.hash())?.[1]);
    return {
      step: step === null ? null : Math.round(step),
      time: number(state.get("t")),
      speed: number(state.get("speed")),
      showsIdle: state.get("idle") === "1",
      plays: state.get("play") === "1",
      isEmbedded: state.get("embed") === "1",
    };
  }

  /**
   * @param {ReplayPlayer} player
   * @returns {Record<string, string>}
   */
  function of({ state, timeline }) {
    // Rounded up, so that it is never just before the step that it shows.
    const time = Math.ceil(state.time * 1000 - 1e-6) / 1000;
    const isStep = state.settled || !timeline.timed;
    return { tab: "replay", ...(isStep ? { step: String(state.step) } : { t: String(time) }) };
  }

  return { read, of };
})();
