"use strict";

/** What each figure adds up. docs/analytics.md says which take in subagents. */
const DashSlotSums = (() => {
  /**
   * Each slot's part in each figure, with NaN for unknown.
   * @param {DashSlots} slots
   * @param {CatalogSession[]} sessions
   */
  function figuresOf(slots, sessions) {
    const { length } = slots.session;
    const isOwn = Uint8Array.from(sessions.map(({ parent }) => (parent ? 0 : 1)));
    const isTimed = sessions.map(({ activeSeconds }) => activeSeconds !== null);
    const [cost, savings, active, agentSeconds, prompts, messages, characters, ownCalls] =
      Array.from({ length: 8 }, () => new Float64Array(length));
    for (let row = 0; row < length; row++) {
      const own = isOwn[slots.session[row]];
      cost[row] = slots.cost[row] ?? NaN;
      savings[row] = slots.savings[row] ?? NaN;
      agentSeconds[row] = isTimed[slots.session[row]] ? slots.activeSeconds[row] : NaN;
      active[row] = own ? agentSeconds[row] : NaN;
      prompts[row] = own * slots.prompts[row];
      messages[row] = own * (slots.prompts[row] + slots.replies[row]);
      characters[row] = own * slots.replyCharacters[row];
      ownCalls[row] = own * slots.calls[row];
    }
    const plain = /** @type {const} */ ([
      ...["calls", "failed", "unrecorded", "requests"],
      ...["input", "output", "cacheRead", "cacheWrite"],
    ]);
    /** @type {Record<string, Float64Array>} */
    const columns = {
      cost,
      savings,
      active,
      agentSeconds,
      prompts,
      messages,
      characters,
      ownCalls,
    };
    for (const name of plain) columns[name] = new Float64Array(slots[name]);
    return { columns, isOwn, session: slots.session };
  }

  /** A page groups all slots many times over and reads few figures, so each is added when read. */
  // prettier-ignore
  class Sums {
    #figures;

    /**
     * @param {ReturnType<typeof figuresOf>} figures
     * @param {number[]} rows slots, with those of one session together
     */
    constructor(figures, rows) {
      this.#figures = figures;
      this.rows = rows;
    }

    /** @param {string} name gives null if no slot's is known */
    #known(name) {
      const [column, rows] = [this.#figures.columns[name], this.rows];
      let sum = 0;
      let isKnown = false;
      for (let i = 0; i < rows.length; i++) {
        const value = column[rows[i]];
        if (Number.isNaN(value)) continue;
        sum += value;
        isKnown = true;
      }
      return isKnown ? sum : null;
    }

    /** @param {number} own 1 counts sessions, and 0 subagents */
    #owners(own) {
      const { session, isOwn } = this.#figures;
      let [count, last] = [0, -1];
      for (const row of this.rows) {
        if (session[row] !== last && isOwn[session[row]] === own) count += 1;
        last = session[row];
      }
      return count;
    }

    get sessions() { return this.#owners(1); }
    get subagents() { return this.#owners(0); }

    // Of sessions alone.
    get active() { return this.#known("active"); }
    get prompts() { return this.#known("prompts") ?? 0; }
    get messages() { return this.#known("messages") ?? 0; }
    get characters() { return this.#known("characters") ?? 0; }
    get ownCalls() { return this.#known("ownCalls") ?? 0; }

    // Of subagents too.
    get cost() { return this.#known("cost"); }
    get savings() { return this.#known("savings"); }
    get agentSeconds() { return this.#known("agentSeconds"); }
    get calls() { return this.#known("calls") ?? 0; }
    get failed() { return this.#known("failed") ?? 0; }
    get unrecorded() { return this.#known("unrecorded") ?? 0; }
    get requests() { return this.#known("requests") ?? 0; }
    get input() { return this.#known("input") ?? 0; }
    get output() { return this.#known("output") ?? 0; }
    get cacheRead() { return this.#known("cacheRead") ?? 0; }
    get cacheWrite() { return this.#known("cacheWrite") ?? 0; }
  }

  return { figuresOf, Sums };
})();
