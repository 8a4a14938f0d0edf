/* global Appearance, Dom, Page, ReplayActions, ReplayAddress, ReplayView, SessionPage, Site,
   Timeline, Vendor, t */
"use strict";

/** The Replay tab, a mode of the transcript: where it starts, and how it is entered and left. */
const Replay = (() => {
  /**
   * @param {SessionPageApi} page
   * @param {AbortSignal} signal
   */
  function mount(page, signal) {
    const { transcript, tabs } = page;
    /** @type {AbortController | undefined} */
    let run;
    /** @type {ReturnType<typeof ReplayView.create> | undefined} */
    let view;
    /** @type {number | null} the step that the reader asked to watch from */
    let chosen = null;

    function stop() {
      run?.abort();
      run = view = undefined;
    }

    /** @param {boolean} isEmbedded gives nothing if the tab was left while it loaded */
    async function start(isEmbedded) {
      const mine = new AbortController();
      const previous = run;
      run = mine;
      mine.signal.addEventListener("abort", () => previous?.abort());
      await Vendor.loadBundle("replay");
      const timeline = await Timeline.load(transcript.index);
      if (run !== mine || !timeline.steps) return;
      previous?.abort();
      view = ReplayView.create(page, timeline, isEmbedded, mine.signal);
      const { speed, skipsIdle } = ReplayActions.preferences();
      view.player.setSpeed(speed);
      view.player.setSkipsIdle(Boolean(skipsIdle));
      return view;
    }

    /** @param {ReturnType<typeof ReplayAddress.read>} address */
    function goTo({ step, time, speed, showsIdle, plays }) {
      if (!view) return;
      const { player } = view;
      if (speed !== null) player.setSpeed(speed);
      if (showsIdle) player.setSkipsIdle(false);
      if (time !== null && player.timeline.timed) player.seekTime(time);
      else player.seekStep(step ?? 0);
      if (plays && !Appearance.isStill()) player.play();
      else player.pause();
      view.follow();
      view.draw();
    }

    async function enter() {
      const [address, from] = [ReplayAddress.read(), chosen];
      chosen = null;
      page.root.classList.toggle("embedded", address.isEmbedded);
      if (!(await start(address.isEmbedded))) return;
      if (from === null) goTo(address);
      else watchFrom(from);
      await transcript.load(view?.player.state.step);
    }

    /** @param {number} step */
    function watchFrom(step) {
      if (!view) return;
      if (Appearance.isStill()) view.player.seekStep(step);
      else {
        // Play first: at the end, that would start over.
        view.player.play();
        view.player.seekStart(step);
      }
      view.follow();
      view.draw();
      view.focus();
    }

    function leave() {
      page.cursor.keepingPlace(stop);
      page.root.classList.remove("embedded");
    }

    /** The session grew, under `agentsite serve`. */
    async function refresh() {
      if (!view) return;
      const { step, time, settled, playing, speed, skipsIdle } = view.player.state;
      if (!(await start(page.root.matches(".embedded")))) return;
      const place = { step, time: settled ? null : time, speed, showsIdle: !skipsIdle };
      goTo({ ...place, plays: playing, isEmbedded: false });
    }

    function startWhereTheReaderIs() {
      if (tabs.current() === "replay") return;
      const { container } = transcript;
      chosen =
        !container.hidden && container.getBoundingClientRect().top < 0 ? page.cursor.here() : 0;
      // A replay that begins on the last screen would be over at once.
      if (scrollY + innerHeight >= document.documentElement.scrollHeight - 1) chosen = 0;
    }

    /** @param {number} step */
    function replayFrom(step) {
      if (view) return watchFrom(step);
      chosen = step;
      return Page.reportFailure(tabs.show("replay"));
    }

    function onAddressChanged() {
      const address = ReplayAddress.read();
      const tab = Site.state().get("tab") ?? "replay";
      if (tab === "replay" && (address.step !== null || address.time !== null)) goTo(address);
    }

    const isEmpty = () => !transcript.index.steps;
    tabs.add({ id: "replay", label: t("Replay"), enter, leave, isEmpty });
    Dom.find(tabs.element, "[data-tab=replay]").addEventListener("click", startWhereTheReaderIs, {
      capture: true,
    });
    page.addStepAction({
      icon: "play",
      label: t("Replay from here"),
      applies: (_, key) => key === transcript.index.key,
      run: replayFrom,
    });
    page.cursor.onChange((step) => view?.onCursorMoved(step));
    page.onUpdate(() => Page.reportFailure(refresh()));
    Site.onChange(onAddressChanged, signal);
    signal.addEventListener("abort", stop);
  }

  Page.register("session", (root, signal) => mount(SessionPage.of(root, signal), signal));

  return { mount };
})();
