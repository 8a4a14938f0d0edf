/* global Chunks, DashTerms, SearchIndex */
"use strict";

/** Reads sessions' prose to count terms, and remembers the counts so that filters are instant. */
const DashMentions = (() => {
  const AT_ONCE = 16;
  /** Sessions' own chunks are kept in memory only if no more than this many are needed. */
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

  /** The messages of all the sessions that have few, by key. search/shards.py gathers them. */
  async function gathered() {
    const shards = await SearchIndex.shards();
    /** @type {Record<string, any[][]>[]} */
    const chunks = await Promise.all(shards.map((shard) => Chunks.load(`messages/${shard}`)));
    return new Map(chunks.flatMap((chunk) => Object.entries(chunk)));
  }

  /** @type {(key: string, keep: boolean) => Promise<any[][]>} */
  async function messagesOf(key, keep) {
    const chunks = [await Chunks.load(`${key}-p0`, { keep })];
    while (chunks.length < chunks[0].prose.length) {
      chunks.push(await Chunks.load(`${key}-p${chunks.length}`, { keep: false }));
    }
    const entries = chunks.flatMap((chunk) => chunk.steps);
    return entries.filter(([, kind]) => kind === "prompt" || kind === "reply");
  }

  /**
   * @param {DashArchive} archive
   * @param {number[]} sessions
   * @param {string[]} terms
   * @param {{signal: AbortSignal, onProgress: (done: number) => void}} options
   */
  async function count(archive, sessions, terms, { signal, onProgress }) {
    const { slots } = archive;
    const { turns } = archive.tables;
    const slotsOf = Map.groupBy(slots.session.keys(), (row) => slots.session[row]);
    const turnsOf = Map.groupBy(turns.session.keys(), (row) => turns.session[row]);
    const counters = terms.map((term) => ({
      ...of(slots, term),
      countIn: DashTerms.counter(term),
    }));
    const atHand = sessions.length > AT_ONCE ? await gathered() : new Map();
    const keep =
      archive.sessions.filter(({ key, parent }) => !parent && !atHand.has(key)).length <=
      KEPT_SESSIONS;

    /** @type {(session: number, messages: any[][]) => void} */
    function tally(session, messages) {
      const wanted = counters.filter(({ read }) => !read.has(session));
      const slotOf = DashTerms.slotFinder(slots, slotsOf.get(session) ?? []);
      // A prompt has the model of the turn that it opens.
      const answeredBy = new Map(
        turnsOf.get(session)?.map((row) => [turns.step[row], slots.models[turns.model[row]]]),
      );
      for (const [index, kind, at, written, author] of messages) {
        const text = written.normalize();
        const model = kind === "prompt" ? answeredBy.get(index) : author;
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

    const waiting = sessions.values();
    let done = 0;
    const readers = Array.from({ length: AT_ONCE }, async () => {
      for (const session of waiting) {
        if (signal.aborted) return;
        const { key } = archive.sessions[session];
        tally(session, atHand.get(key) ?? (await messagesOf(key, keep)));
        onProgress(++done);
      }
    });
    await Promise.all(readers);
  }

  return { of, unread, count };
})();
