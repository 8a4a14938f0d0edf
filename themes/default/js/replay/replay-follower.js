/* global Appearance, Dom, Series */
"use strict";

/** Keeps the playhead in view until the reader scrolls away. It never scrolls an embedding page. */
const ReplayFollower = (() => {
  const TOLERANCE = 4;
  const GLIDE_MS = 90;

  /**
   * @param {TranscriptView} transcript
   * @param {{current(): HTMLElement | undefined, tail: HTMLElement, bar: HTMLElement}} parts
   * @param {() => void} onChange
   * @param {AbortSignal} signal
   */
  function create(transcript, { current, tail, bar }, onChange, signal) {
    const root = document.documentElement;
    const stickyBar = Dom.find(document, ".session-bar");
    let following = true;
    let [expected, frame] = [scrollY, 0];
    const furthest = () => root.scrollHeight - root.clientHeight;

    function target() {
      const top = parseFloat(getComputedStyle(stickyBar).top) + stickyBar.offsetHeight + 12;
      const tailBox = tail.getBoundingClientRect();
      if (transcript.isReversed()) return Series.clamp(scrollY + tailBox.top - top, 0, furthest());
      const toEnd = tailBox.bottom + 32 - bar.getBoundingClientRect().top;
      // A step that is taller than the window is shown from its start.
      const row = current();
      const toStart = row?.offsetHeight ? row.getBoundingClientRect().top - top : Infinity;
      return Series.clamp(scrollY + Math.min(toEnd, toStart), 0, furthest());
    }

    /** @param {number} y */
    function go(y) {
      scrollTo({ top: y, behavior: "instant" });
      expected = scrollY;
    }

    function aim() {
      cancelAnimationFrame(frame);
      if (!following || signal.aborted) return;
      const to = target();
      const isFar = to < scrollY || to - scrollY > innerHeight;
      if (isFar || Appearance.isStill()) return go(to);
      let last = performance.now();
      expected = scrollY;
      frame = requestAnimationFrame(function glide() {
        const [now, left] = [performance.now(), to - scrollY];
        const share = 1 - Math.exp((last - now) / GLIDE_MS);
        const before = scrollY;
        last = now;
        go(left < 2 ? to : scrollY + Math.max(1, left * share));
        if (left >= 2 && scrollY > before) frame = requestAnimationFrame(glide);
      });
    }

    /** @param {boolean} value */
    function setFollowing(value) {
      if (!value) cancelAnimationFrame(frame);
      // The browser's own anchoring would look like the reader's scrolling.
      root.classList.toggle("follows-playhead", value);
      if (value === following) return;
      following = value;
      onChange();
    }

    function onScroll() {
      if (following && Math.abs(scrollY - expected) <= TOLERANCE) return;
      // A page that shrinks is scrolled by the browser, and is then at its end.
      const isAtEnd = scrollY >= furthest() - TOLERANCE && !transcript.isReversed();
      const away = scrollY - target();
      expected = scrollY;
      setFollowing(isAtEnd || (transcript.isReversed() ? away : -away) <= TOLERANCE);
    }

    /** @param {WheelEvent} event */
    function onWheel({ deltaY, ctrlKey, target: over }) {
      const isAway = transcript.isReversed() ? deltaY > 0 : deltaY < 0 && scrollY > 0;
      const isOverSide = over instanceof Element && over.closest(".side, dialog");
      if (isAway && !ctrlKey && !isOverSide) setFollowing(false);
    }

    const observer = new ResizeObserver(aim);
    observer.observe(transcript.container);
    addEventListener("scroll", onScroll, { signal, passive: true });
    addEventListener("wheel", onWheel, { signal, passive: true });
    addEventListener("resize", aim, { signal });
    signal.addEventListener("abort", () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
      root.classList.remove("follows-playhead");
    });
    setFollowing(true);

    return {
      aim,
      isFollowing: () => following,
      stop: () => setFollowing(false),
      resume() {
        setFollowing(true);
        aim();
      },
    };
  }

  return { create };
})();
