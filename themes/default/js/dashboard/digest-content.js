/* global DashFacets, DashPeriods, DashSum, Days, Format, Labels, t, tn */
"use strict";

/** What was worked on in a period, by project, and the same as Markdown. */
const DashDigestContent = (() => {
  const NAMED_REQUESTS = 5;
  const NAMED_FILES = 8;

  /** @typedef {ReturnType<typeof gather>[number]} Project */

  /** @param {Dash} dash */
  function gather(dash) {
    const { archive, scope } = dash;
    const { slots, sessions } = archive;
    const { requests, commits, changes } = archive.tables;
    /** @param {DashRows} table */
    const byProject = (table) => Map.groupBy(scope.rowsOf(table), scope.valueOf("project", table));
    const [committed, changed] = [byProject(commits), byProject(changes)];
    const asked = Map.groupBy(scope.rowsOf(requests), (row) => requests.session[row]);
    const lastHours = new Map(slots.session.map((session, row) => [session, slots.hour[row]]));

    /** @param {{key: number, sums: DashSums}} family */
    function describe({ key, sums }) {
      const session = sessions[key];
      const own = sums.rows.find((row) => slots.session[row] === key) ?? sums.rows[0];
      // An outcome belongs to the day on which the session ended.
      const goesOn = Days.ofHour(lastHours.get(key) ?? -Infinity) > scope.period.to;
      return {
        ...{ index: key, session, sums, goesOn },
        start: slots.quarter[own] ?? 0,
        step: slots.session[own] === key ? slots.step[own] : 0,
        outcome: goesOn ? t("Continued later") : Labels.outcome()[session.outcome],
        requests: [...Map.groupBy(asked.get(key) ?? [], (row) => requests.text[row])]
          .map(([text, [first]]) => ({ text, step: requests.step[first] }))
          .filter(({ text }, i) => i > 0 || !repeatsTitle(text, session.title)),
      };
    }

    /** @param {number[]} rows */
    function filesIn(rows) {
      const files = [...Map.groupBy(rows, (row) => changes.path[row])].map(([path, part]) => ({
        path: changes.paths[path],
        added: DashSum.column(changes.added, part),
        removed: DashSum.column(changes.removed, part),
      }));
      return DashSum.ranked(files, ({ added, removed }) => added + removed);
    }

    const projects = DashFacets.ranked(dash, "project", (sums) => sums.agentSeconds);
    return projects.map(({ key, label, sums }) => ({
      ...{ key, label, sums },
      sessions: DashSum.byFamily(archive, sums.rows)
        .map(describe)
        .sort((a, b) => a.start - b.start || b.index - a.index),
      files: filesIn(changed.get(key) ?? []),
      commits: (committed.get(key) ?? [])
        .sort((a, b) => (commits.hour[a] ?? 0) - (commits.hour[b] ?? 0))
        .map((row) => ({
          key: sessions[commits.session[row]].key,
          step: commits.step[row],
          hash: commits.hash[row].slice(0, 7),
          subject: commits.subject[row] || t("(no subject in the log)"),
        })),
    }));
  }

  /** @type {(request: string, title: string) => boolean} either may have been cut short */
  function repeatsTitle(request, title) {
    const [a, b] = [request, title].map((text) => text.replace(/[….]$/, "").toLowerCase());
    return b.startsWith(a) || (title.endsWith("…") && a.startsWith(b));
  }

  /** @type {(sums: DashSums, projects: Project[]) => string[]} */
  function figures({ sessions, active, cost }, projects) {
    const [files, commits] = /** @type {const} */ (["files", "commits"]).map((name) =>
      projects.reduce((sum, project) => sum + project[name].length, 0),
    );
    const parts = [
      tn("{n} session", "{n} sessions", sessions),
      active !== null && t("{time} active", { time: Format.duration(active) }),
      files > 0 && tn("{n} file changed", "{n} files changed", files),
      commits > 0 && tn("{n} commit", "{n} commits", commits),
      cost !== null && t("about {cost}", { cost: Format.money(cost) }),
    ];
    return parts.filter((part) => part !== false);
  }

  /** Log text must not become a disguised link, an image, a tag or a new block where it is pasted. */
  const escaped = (/** @type {string} */ text) =>
    text
      .replace(/\s+/g, " ")
      .trim()
      .replace(/[\\`*[\]<>|~@]|&(?=#?\w+;)|(?<![a-z\d])_|_(?![a-z\d])|^[#+=-]|#$/gi, "\\$&")
      .replace(/^(\d+)([.)])/, "$1\\$2");

  /** @param {string} text */
  function code(text) {
    const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
    const [fence, pad] = ["`".repeat(longest + 1), longest ? " " : ""];
    return fence + pad + text.replace(/\s+/g, " ") + pad + fence;
  }

  /** @type {(items: string[], most: number) => string[]} */
  const shortened = (items, most) =>
    items.length > most + 1
      ? [...items.slice(0, most), t("and {n} more", { n: items.length - most })]
      : items;

  /** @param {Project} project */
  function section(project) {
    const { label, sums, sessions, commits, files } = project;
    const worked = sessions.flatMap(({ session, outcome, requests }) => [
      `- ${escaped(session.title)} (${outcome.toLowerCase()})`,
      ...shortened(
        requests.map(({ text }) => escaped(text)),
        NAMED_REQUESTS,
      ).map((text) => `  - ${text}`),
    ]);
    const made = commits.map(({ hash, subject }) =>
      ["-", hash && code(hash), escaped(subject)].filter(Boolean).join(" "),
    );
    const paths = shortened(
      files.map(({ path }) => code(path)),
      NAMED_FILES,
    );
    return [
      `### ${escaped(label)}`,
      figures(sums, [project]).join(", "),
      worked.join("\n"),
      made.length > 0 && `${t("Commits")}:\n\n${made.join("\n")}`,
      paths.length > 0 && `${t("Files")}: ${paths.join(", ")}`,
    ];
  }

  /** @type {(period: DashPeriod, total: DashSums, projects: Project[]) => string} */
  function markdown(period, total, projects) {
    const blocks = [
      `## ${DashPeriods.label(period)}`,
      projects.length > 1 && figures(total, projects).join(", "),
      ...projects.flatMap(section),
    ];
    return `${blocks.filter(Boolean).join("\n\n")}\n`;
  }

  return { gather, figures, markdown, escaped, code };
})();
