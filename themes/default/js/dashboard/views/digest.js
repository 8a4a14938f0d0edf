/* global DashArchives, DashDigestContent, DashFacets, DashNotes, DashPeriods, DashScopes, DashSum, Days, Dom, Format, Labels, ListControls, Site, Transfer, Widgets, t */
"use strict";

/** A day or a week, project by project. */
const DashDigest = (() => {
  const FIRST = { sessions: 10, requests: 3, commits: 6, files: 6 };

  /** @typedef {ReturnType<typeof DashDigestContent.gather>[number]} Project */

  /**
   * A longer period, brought along from another page, gives way to its last day with activity.
   * @type {NonNullable<DashPageSpec["period"]>}
   */
  function period(asked, archive, params) {
    if (asked?.kind === "day" || asked?.kind === "week") return asked;
    const scope = DashScopes.select(archive, params, asked ?? DashPeriods.ALL);
    const day = scope.days.at(-1) ?? DashArchives.daysOf(archive.slots, scope.undated()).at(-1);
    return DashPeriods.around.day(day ?? archive.today);
  }

  /** @type {(work: Project["sessions"][number], isWeek: boolean) => HTMLElement} */
  function sessionBlock({ session, sums, step, start, outcome, goesOn, requests }, isWeek) {
    const { el } = Dom;
    const tone = session.outcome === "completed" ? "green" : Labels.TONES[session.outcome];
    const day = Days.parse(Format.day(start * 900)) ?? 0;
    const facts = [
      isWeek && Days.longLabel(day, Days.shortLabel(day)),
      session.agentLabel,
      sums.active !== null && Format.duration(sums.active),
      sums.requests > 0 && DashFacets.costText(sums),
    ];
    /** @param {{text: string, step: number}} request */
    const requestLine = ({ text, step }) =>
      el("a", { class: "dash-request", href: Site.sessionUrl(session.key, step) }, text);
    return el(
      "article",
      { class: "dash-work" },
      el(
        "header",
        null,
        el(
          "h3",
          null,
          el("a", { href: Site.sessionUrl(session.key, step || null) }, session.title),
        ),
        Widgets.badge(outcome, goesOn ? "" : tone, goesOn ? undefined : session.verdict),
      ),
      el("p", { class: "caption" }, facts.filter(Boolean).join(" · ")),
      requests.length > 0 &&
        el(
          "div",
          { class: "dash-requests" },
          ListControls.revealing(requests, FIRST.requests, requestLine),
        ),
      !goesOn &&
        session.answer &&
        el("p", { class: "dash-answer truncate", title: session.answer }, session.answer),
    );
  }

  /** @type {(project: Project, isWeek: boolean) => HTMLElement} */
  function projectBlock(project, isWeek) {
    const { el } = Dom;
    const { key, label, sums, sessions, commits, files } = project;
    /** @param {Project["commits"][number]} commit */
    const commitLine = ({ key, step, hash, subject }) =>
      el(
        "a",
        { class: "dash-line", href: Site.sessionUrl(key, step), title: subject },
        hash && el("code", null, hash),
        el("span", { class: "truncate" }, subject),
      );
    /** @param {Project["files"][number]} file */
    function fileLine({ path, added, removed }) {
      const href = Site.url(
        `files.html#${new URLSearchParams({ project: key, in: key, file: path })}`,
      );
      return el(
        "a",
        { class: "dash-line", href },
        Widgets.path(path),
        Widgets.lineCounts(added, removed),
      );
    }
    const results = [
      commits.length > 0 && [
        el("h3", null, t("Commits")),
        el("div", null, ListControls.revealing(commits, FIRST.commits, commitLine)),
      ],
      files.length > 0 && [
        el("h3", null, t("Files")),
        el("div", null, ListControls.revealing(files, FIRST.files, fileLine)),
      ],
    ];
    return el(
      "section",
      { class: "panel dash-digest" },
      el(
        "header",
        { class: "section-header" },
        el("h2", null, el("a", { href: Site.url(sessions[0].session.projectPage) }, label)),
        el("span", { class: "muted" }, DashDigestContent.figures(sums, [project]).join(" · ")),
      ),
      el(
        "div",
        null,
        ListControls.revealing(sessions, FIRST.sessions, (work) => sessionBlock(work, isWeek)),
      ),
      results.some(Boolean) && el("div", { class: "dash-results" }, results),
    );
  }

  /** @param {Dash} dash */
  function draw(dash) {
    const { archive, scope } = dash;
    const total = DashSum.of(archive, scope.rows);
    const projects = DashDigestContent.gather(dash);
    const [count, ...rest] = DashDigestContent.figures(total, projects);
    const text = () => DashDigestContent.markdown(scope.period, total, projects);
    const name = `digest-${Days.iso(scope.period.from)}.md`;
    const buttons = [
      Widgets.button([Dom.icon("copy"), t("Copy as Markdown")], () => Transfer.copy(text())),
      Widgets.iconButton("download", t("Download as Markdown"), () =>
        Transfer.download(name, text(), "text/markdown"),
      ),
    ];
    return [
      Dom.el(
        "div",
        { class: "toolbar" },
        DashNotes.lead(dash, count, rest.length > 0 && `${rest.join(", ")}.`),
        Dom.el("div", { class: "toolbar push" }, buttons),
      ),
      projects.map((project) => projectBlock(project, scope.period.kind === "week")),
    ];
  }

  /** @returns {DashView} */
  const view = () => ({
    ...{ id: "digest", label: t("Digests"), draw },
    needs: ["requests", "commits", "changes"],
  });

  return { view, period };
})();
