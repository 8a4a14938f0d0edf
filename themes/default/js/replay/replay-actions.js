/* global Keys, Prefs, ReplayAddress, Site, Timeline, Toast, Transfer, t */
"use strict";

/** What the replay's buttons and keys do. */
const ReplayActions = (() => {
  const PREFERENCE = "replay";
  const DEFAULTS = { speed: 4, skipsIdle: true };
  /** @type {Record<string, string>} the View menu's filter for a step that is no call */
  const FILTERS = { prompt: "user", typed: "user", reply: "assistant", thinking: "thinking" };

  const preferences = () => ({ ...DEFAULTS, ...Prefs.get(PREFERENCE, {}) });

  /** @param {string} kind */
  const filterOf = (kind) => (Timeline.isCall(kind) ? "tool" : (FILTERS[kind] ?? "event"));

  /**
   * @param {ReplayPlayer} player
   * @param {HTMLElement} transcript
   * @param {() => void} follow brings the playhead back into view
   */
  function create(player, transcript, follow) {
    const { timeline, state } = player;
    const save = () => Prefs.set(PREFERENCE, { speed: state.speed, skipsIdle: state.skipsIdle });

    /** @param {number} step */
    function stopAt(step) {
      follow();
      player.pause();
      player.seekStep(step);
    }

    /** @param {number} direction it passes over the steps that the view leaves out */
    function step(direction) {
      const hidden = transcript.dataset.hide?.split(" ") ?? [];
      let to = state.step + direction;
      while (to in timeline.kinds && hidden.includes(filterOf(timeline.kinds[to]))) to += direction;
      stopAt(to in timeline.kinds ? to : state.step);
    }

    /** @type {(steps: number[], direction: number, none: string) => void} */
    function jump(steps, direction, none) {
      const to = player.neighbour(steps, direction);
      if (to === undefined) Toast.show(none);
      else stopAt(to);
    }

    return {
      ...{ step, stopAt, follow },
      toggle() {
        if (state.playing) return player.pause();
        follow();
        player.play();
      },
      prompt: (/** @type {number} */ by) =>
        jump(timeline.prompts, by, by > 0 ? t("No later prompt") : t("No earlier prompt")),
      failure: (/** @type {number} */ by) =>
        jump(timeline.failures, by, by > 0 ? t("No later failure") : t("No earlier failure")),
      setSpeed(/** @type {number} */ speed) {
        player.setSpeed(speed);
        save();
      },
      shiftSpeed(/** @type {number} */ by) {
        player.shiftSpeed(by);
        save();
      },
      setSkipsIdle(/** @type {boolean} */ on) {
        player.setSkipsIdle(on);
        save();
      },
      copyLink() {
        const hash = String(new URLSearchParams(ReplayAddress.of(player)));
        return Transfer.copy(Site.link(hash), t("Link copied"));
      },
    };
  }

  /**
   * They take over from the transcript's own until `signal` aborts.
   * @param {ReturnType<typeof create>} actions
   * @param {AbortSignal} signal
   */
  function bindKeys(actions, signal) {
    /** @type {[string[], string, () => void][]} */
    const shortcuts = [
      [[" "], t("Play or pause"), actions.toggle],
      [["j", "ArrowRight"], t("Next step"), () => actions.step(1)],
      [["k", "ArrowLeft"], t("Previous step"), () => actions.step(-1)],
      [["]"], t("Next prompt"), () => actions.prompt(1)],
      [["["], t("Previous prompt"), () => actions.prompt(-1)],
      [["e"], t("Next failure"), () => actions.failure(1)],
      [["E"], t("Previous failure"), () => actions.failure(-1)],
      [["Home"], t("Start of the replay"), () => actions.stopAt(0)],
      [["End"], t("End of the replay"), () => actions.stopAt(Infinity)],
      [[">"], t("Faster"), () => actions.shiftSpeed(1)],
      [["<"], t("Slower"), () => actions.shiftSpeed(-1)],
    ];
    /** @param {KeyboardEvent} event arrows keep their work in a menu, and in code that scrolls */
    const isTaken = ({ key, target }) =>
      key.startsWith("Arrow") &&
      target instanceof Element &&
      (target.matches("input[type=radio]") ||
        (target.closest(".transcript") !== null && target.scrollWidth > target.clientWidth + 20));
    Keys.bind(
      shortcuts.map(([keys, label, run]) => ({
        ...{ keys, label },
        run: (/** @type {KeyboardEvent} */ event) => !isTaken(event) && void run(),
      })),
      signal,
    );
  }

  return { preferences, create, bindKeys };
})();
