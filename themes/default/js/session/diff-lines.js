/* global Colours, Diff, Vendor */
"use strict";

/** Turns unified hunks into numbered, highlighted lines with their changed words marked. */
const DiffLines = (() => {
  /** @type {Record<string, string>} */
  const CLASSES = { "+": "plus", "-": "minus", " ": "same" };
  // Below this share of common text, two lines are different lines and not one that was edited.
  const LEAST_IN_COMMON = 0.4;
  const MAX_LINES_TO_REFINE = 3000;

  /**
   * @param {string} diff
   * @returns {TextLine[]}
   */
  function parse(diff) {
    /** @type {number[]} */
    let next = [];
    const rows = diff.replace(/\r?\n$/, "").split(/\r?\n/);
    const lines = rows.map((row) => {
      if (row.startsWith("@@")) {
        const header = /^@@(?: -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@)? ?(.*)/s.exec(row) ?? [];
        next = header[1] ? [Number(header[1]), Number(header[2])] : [];
        return { text: header[3] ?? "", class: "hunk" };
      }
      const name = row ? CLASSES[row[0]] : "same";
      if (!name) return { text: row, class: "hunk" };
      const numbers = next.length ? String(next[name === "minus" ? 0 : 1]) : "";
      if (next.length && name !== "plus") next[0]++;
      if (next.length && name !== "minus") next[1]++;
      return { text: row.slice(1), class: name, numbers };
    });
    return lines[0].class === "hunk" && !lines[0].text ? lines.slice(1) : lines;
  }

  /**
   * @param {TextLine} before
   * @param {TextLine} after
   * @returns {boolean} whether they are alike enough to be marked
   */
  function markWords(before, after) {
    const changes = Diff.diffWordsWithSpace(before.text, after.text, { maxEditLength: 60 });
    if (!changes) return false;
    const common = changes.filter(({ added, removed }) => !added && !removed);
    const shared = common.map(({ value }) => value.trim()).join("").length;
    const longer = Math.max(before.text.trim().length, after.text.trim().length);
    if (shared < LEAST_IN_COMMON * longer) return false;
    for (const line of [before, after]) {
      const spans = (line.spans ??= []);
      let end = 0;
      for (const { value, added, removed } of changes) {
        if (line === before ? added : removed) continue;
        end += value.length;
        if (added || removed) spans.push({ start: end - value.length, end, class: "word" });
      }
    }
    return true;
  }

  /**
   * Pair each removed line with the next added one that resembles it.
   * @param {TextLine[]} lines
   */
  function markChanges(lines) {
    for (let i = 0; i < lines.length; i++) {
      const first = i;
      while (lines[i]?.class === "minus") i++;
      let partner = i;
      for (const removed of lines.slice(first, i)) {
        for (let j = partner; j < partner + 4 && lines[j]?.class === "plus"; j++) {
          if (!markWords(removed, lines[j])) continue;
          partner = j + 1;
          break;
        }
      }
    }
  }

  /**
   * Each side of a hunk is code by itself, but the two interleaved are not.
   * @param {TextLine[]} lines
   * @param {string} language
   */
  async function colour(lines, language) {
    /** @type {TextLine[][]} */
    const hunks = [[]];
    for (const line of lines) {
      if (line.class === "hunk") hunks.push([]);
      else hunks[hunks.length - 1].push(line);
    }
    const highlight = Colours.highlighter();
    for (const hunk of hunks) {
      for (const other of ["plus", "minus"]) {
        const side = hunk.filter((line) => line.class !== other);
        const coloured = await highlight(side.map(({ text }) => text).join("\n"), language);
        side.forEach((line, place) => (line.spans = coloured[place]?.spans));
      }
    }
  }

  /**
   * @param {string} diff
   * @param {string} path
   */
  async function of(diff, path) {
    const lines = parse(diff);
    if (lines.length <= MAX_LINES_TO_REFINE) {
      await Promise.all([colour(lines, Colours.languageOf(path)), Vendor.load("diff")]);
      markChanges(lines);
    }
    return lines;
  }

  return { of };
})();
