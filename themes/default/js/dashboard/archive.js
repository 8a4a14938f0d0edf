/* global Chunks, DashSlotSums, Days, t */
"use strict";

/** Loads the tables that the build wrote. */
const DashArchives = (() => {
  const KEY_TAIL = 2;
  const PLACE = /** @type {const} */ (["session", "hour", "model", "step"]);

  /** Rows are matched by position, so files of two builds would give wrong figures. */
  const mixedBuilds = () =>
    new Error(t("The site's files are from different builds. Reload it, or build it again."));

  /** @returns {Promise<DashSlots>} */
  const loadSlots = () => Chunks.load("dashboard/slots");

  /**
   * The days on which these rows fall, in order.
   * @type {(table: Pick<DashRows, "hour">, rows: Iterable<number>) => number[]}
   */
  function daysOf({ hour: hours }, rows) {
    /** @type {Set<number>} */
    const days = new Set();
    for (const row of rows) {
      const hour = hours[row];
      if (hour !== null) days.add(Days.ofHour(hour));
    }
    return [...days].sort((a, b) => a - b);
  }

  /**
   * @param {ListedSession[]} sessions
   * @param {number} today
   * @returns {Promise<DashArchive>}
   */
  async function open(sessions, today) {
    const slots = await loadSlots();
    if (sessions.map(({ key }) => key.slice(-KEY_TAIL)).join("") !== slots.keyTails) {
      throw mixedBuilds();
    }
    const shown = [...slots.session.keys()].filter((row) => !sessions[slots.session[row]].hidden);
    const tables = /** @type {DashTables} */ ({});
    const figures = DashSlotSums.figuresOf(slots, sessions);
    return { sessions, slots, figures, tables, days: daysOf(slots, shown), today };
  }

  /** @type {(archive: DashArchive, names: (keyof DashTables)[]) => Promise<unknown>} */
  function add({ slots, tables }, names) {
    const missing = names.filter((name) => !tables[name]);
    return Promise.all(
      missing.map(async (name) => {
        const table = { ...(await Chunks.load(`dashboard/${name}`)) };
        if (table.stamp !== slots.stamp) throw mixedBuilds();
        // A table of what happened within slots leaves it to them to say where and when.
        for (const column of table.slot ? PLACE : []) {
          table[column] ??= table.slot.map((/** @type {number} */ row) => slots[column][row]);
        }
        tables[name] = table;
      }),
    );
  }

  return { loadSlots, open, add, daysOf };
})();
