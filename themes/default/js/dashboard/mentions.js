/* global Chunks, DashTerms */
"use strict";

/** Reads sessions' prose to count terms, and remembers the counts so that filters are instant. */
const DashMentions = (() => {
  const AT_ONCE = 16;
  /** Prose is kept in memory only for so many sessions. */
  const KEPT_SESSIONS = 500;

  /**
   * @typedef {object} Counts
   * @property {Set<number>} read the sessions that have been counted
   * @property {Map<number, {count: number, step: number}>} bySlot with the first step that has it
   */
  /** @type {WeakMap<DashSlots, Map<string, Counts>>} */
  const remembered = new WeakMap();

  /** @type {(slots: DashSlots, term: string) => Counts} */
  function of(slots, term) {
    const known = remembered.get(slots) ?? new Map();
    if (!known.has(term)) known.set(term, { read: new Set(), bySlot: new Map() });
    remembered.set(slots, known);
    return known.get(term);
  }

  /** @type {(archive: DashArchive, sessions: number[], terms: string[]) => number[]} */
  function unread({ slots }, sessions, terms) {
    const counts = terms.map((term) => of(slots, term));
    return sessions.filter((session) => counts.some(({ read }) => !read.has(session)));
  }

  /** @type {(key: string, keep: boolean) => Promise<any[]>} */
  async function messagesOf(key, keep) {
    const first = await Chunks.load(`${key}-p0`, { keep });
    const chunks = [first];
    for (let number = 1; number < first.prose.length; number++) {
      chunks.push(await Chunks.load(`${key}-p${number}`, { keep: false }));
    }
    const entries = chunks.flatMap((chunk) => chunk.steps ?? []);
    return entries.filter(([, kind]) => kind === "prompt" || kind === "reply");
  }

  /**
   * @param {DashArchive} archive
   * @param {number[]} sessions
   * @param {string[]} terms
   * @param {{signal: AbortSignal, onProgress: (done: number) => void}} options
   */
  async function count(
    { slots, tables: { turns }, sessions: all },
    sessions,
    terms,
    { signal, onProgress },
  ) {
    const slotsOf = Map.groupBy(slots.session.keys(), (row) => slots.session[row]);
    const turnsOf = Map.groupBy(turns.session.keys(), (row) => turns.session[row]);
    const counters = terms.map((term) => ({
      ...of(slots, term),
      countIn: DashTerms.counter(term),
    }));
    const waiting = sessions.values();
    let done = 0;

    /** @param {number} session */
    async function read(session) {
      const messages = await messagesOf(all[session].key, sessions.length <= KEPT_SESSIONS);
      const wanted = counters.filter(({ read }) => !read.has(session));
      const slotOf = DashTerms.slotFinder(slots, slotsOf.get(session) ?? []);
      // A reply names its model, and a prompt has that of the turn which it opens.
      const answeredBy = new Map(
        turnsOf.get(session)?.map((row) => [turns.step[row], slots.models[turns.model[row]]]),
      );
      for (const [index, kind, at, written, model = answeredBy.get(index)] of messages) {
        const text = written.normalize();
        for (const { bySlot, countIn } of wanted) {
          const found = countIn(text);
          const slot = found ? slotOf({ step: index, kind, at, model }) : undefined;
          if (slot === undefined) continue;
          const { count, step } = bySlot.get(slot) ?? { count: 0, step: index };
          bySlot.set(slot, { count: count + found, step });
        }
      }
      for (const { read } of wanted) read.add(session);
    }

    const readers = Array.from({ length: AT_ONCE }, async () => {
      for (const session of waiting) {
        if (signal.aborted) return;
        await read(session);
        onProgress(++done);
      }
    });
    await Promise.all(readers);
  }

  return { of, unread, count };
})();
