/* global Player, ReplayActions, ReplayAddress, ReplayBar, ReplayFollower, ReplayRail, ReplayStage,
   ReplayTail, RunningTotals, Scrubber, StepLabels */
"use strict";

/** One run of the replay, from entering the mode until `signal` aborts. */
const ReplayView = (() => {
  // After a stall, or in a tab that was hidden, the replay carries on from where it was.
  const LONGEST_FRAME_SECONDS = 0.25;
  const TOTALS_INTERVAL_MS = 100;
  // Browsers limit how often the address may change.
  const ADDRESS_INTERVAL_MS = 400;

  /**
   * @param {SessionPageApi} page
   * @param {SessionTimeline} timeline
   * @param {boolean} isEmbedded
   * @param {AbortSignal} signal
   */
  function create(page, timeline, isEmbedded, signal) {
    const { transcript, root } = page;
    const player = Player.create(timeline, schedule);
    const { state } = player;
    const totalsAt = RunningTotals.create(timeline);
    const actions = ReplayActions.create(player, transcript.container, follow);
    const scrubber = Scrubber.create(
      player,
      StepLabels.create(transcript),
      { onSeek: follow, onRelease: schedule },
      signal,
    );
    const bar = ReplayBar.create(player, actions, scrubber);
    const rail = ReplayRail.create(timeline);
    const tail = ReplayTail.create(player);
    const stage = ReplayStage.create(page, () => follower.aim(), signal);
    const parts = { current: stage.current, tail: tail.element, bar: bar.element };
    const follower = ReplayFollower.create(transcript, parts, schedule, signal);
    let [frame, addressTimer, lastFrameAt, totalsDue] = [0, 0, 0, 0];
    let drawn = "";

    function follow() {
      if (!follower.isFollowing()) stage.markCurrent();
      follower.resume();
    }

    function schedule() {
      if (!signal.aborted) frame ||= requestAnimationFrame(onFrame);
    }

    /** @param {number} now */
    function onFrame(now) {
      frame = 0;
      const seconds = lastFrameAt ? (now - lastFrameAt) / 1000 : 0;
      player.advance(Math.min(seconds, LONGEST_FRAME_SECONDS));
      lastFrameAt = state.playing ? now : 0;
      draw(now);
    }

    function draw(now = Infinity) {
      const scene = `${state.step} ${player.running()}`;
      bar.update(follower.isFollowing());
      addressTimer ||= setTimeout(writeAddress, ADDRESS_INTERVAL_MS);
      if (scene === drawn && state.playing && now < totalsDue) return;
      [drawn, totalsDue] = [scene, performance.now() + TOTALS_INTERVAL_MS];
      const totals = totalsAt(state);
      rail.update(totals, state.step);
      tail.update(totals);
      stage.show(state.step, underWay(totals), scrubber.isDragging());
    }

    /** @param {ReplayTotals} totals a call to a background subagent ends long before its work */
    function underWay({ running, subagents }) {
      const atWork = subagents.filter(({ isRunning }) => isRunning && !state.settled);
      return [...running, ...atWork.flatMap(({ subagent }) => subagent.step ?? [])];
    }

    function writeAddress() {
      addressTimer = 0;
      page.writePlace(null, { ...ReplayAddress.of(player), ...(isEmbedded && { embed: "1" }) });
    }

    function placeTail() {
      const { container } = transcript;
      if (transcript.isReversed()) container.before(tail.element);
      else container.after(tail.element);
      follower.aim();
    }

    /**
     * Find and links may lead ahead of the playhead. Reading an earlier step leaves it where it is.
     * @param {number} step
     */
    function onCursorMoved(step) {
      if (stage.isMovingCursor()) return;
      if (step < state.step) return follower.stop();
      if (step === state.step) return;
      actions.stopAt(step);
      draw();
    }

    const orderObserver = new MutationObserver(placeTail);
    orderObserver.observe(transcript.container, { childList: true });
    placeTail();
    root.append(bar.element);
    page.rail.prepend(rail.element);
    root.classList.add("replaying");
    ReplayActions.bindKeys(actions, signal);
    signal.addEventListener("abort", () => {
      cancelAnimationFrame(frame);
      clearTimeout(addressTimer);
      orderObserver.disconnect();
      for (const { element } of [bar, rail, tail]) element.remove();
      root.classList.remove("replaying");
    });

    return { player, draw, follow, onCursorMoved, focus: bar.focus };
  }

  return { create };
})();
