/* global Dom, Format, Labels, SessionParts, Site, Widgets, t, tn */
"use strict";

/** The cells of the session table. A control says what it does in `data-action`. */
const SessionRow = (() => {
  const MAX_INDENT = 4;

  /** @param {HTMLElement} selectAll */
  function head(selectAll) {
    /** @type {(sort: string, label: string, extra?: string) => HTMLElement} */
    const th = (sort, label, extra = "") =>
      Dom.el("th", { class: `cell-${sort} ${extra}`, "data-sort": sort }, label);
    return Dom.el(
      "tr",
      { "aria-rowindex": 1 },
      Dom.el("td", { class: "cell-select" }, Dom.el("label", null, selectAll)),
      th("title", t("Title")),
      th("project", t("Project")),
      th("agent", t("Agent")),
      th("date", t("Last active"), "numeric"),
      th("active", t("Active"), "numeric"),
      th("files", t("Changes"), "numeric"),
      th("cost", t("Cost"), "numeric"),
      th("grade", t("Grade"), "numeric"),
    );
  }

  /** @type {(action: string, icon: string, label: string) => HTMLElement} */
  const actionButton = (action, icon, label) =>
    Dom.el(
      "button",
      {
        class: "button quiet square small",
        "data-action": action,
        "aria-label": label,
        title: label,
      },
      Dom.icon(icon),
    );

  /** @type {(action: string, label: string, tone: Tone, open: boolean) => HTMLElement} */
  const disclosure = (action, label, tone, open) =>
    Dom.el(
      "button",
      { class: `badge ${tone}`, "data-action": action, "aria-expanded": open },
      Dom.icon(open ? "chevron-down" : "chevron-right"),
      label,
    );

  /** @type {(row: SessionListRow, isOpen: (id: string) => boolean) => HTMLElement} */
  function titleCell({ session, depth, subagents, repeats }, isOpen) {
    const { el } = Dom;
    const { key } = session;
    const second = el(
      "div",
      { class: "row-detail" },
      subagents.length > 0 &&
        disclosure(
          "subagents",
          tn("{n} subagent", "{n} subagents", subagents.length),
          "violet",
          isOpen(`subagents ${key}`),
        ),
      repeats.length > 0 &&
        disclosure(
          "repeats",
          t("{n} more like this", { n: repeats.length }),
          "",
          isOpen(`repeats ${key}`),
        ),
      SessionParts.badges(session),
      el(
        "span",
        { class: "truncate" },
        session.needsALook ? session.verdict : session.answer || session.verdict,
      ),
    );
    const byline = el("div", { class: "row-detail phone-only" }, SessionParts.byline(session));
    const actions = el(
      "div",
      { class: "row-actions" },
      actionButton("preview", "eye", t("Preview")),
      actionButton("rename", "pencil", t("Rename")),
      session.hidden
        ? actionButton("hide", "plus", t("Restore"))
        : actionButton("hide", "eye-off", t("Hide")),
    );
    const text = el(
      "div",
      { class: depth ? "row-text nested" : "row-text" },
      SessionParts.link(session),
      second,
      byline,
    );
    text.style.setProperty("--depth", String(Math.min(depth, MAX_INDENT)));
    return el("td", { class: "cell-title" }, text, actions);
  }

  /** @type {(row: SessionListRow, selected: boolean, isOpen: (id: string) => boolean) => HTMLElement} */
  function draw(row, selected, isOpen) {
    const { el } = Dom;
    const { session } = row;
    const box = el("input", { type: "checkbox", checked: selected, "data-action": "select" });
    box.ariaLabel = t("Select {title}", { title: session.title });
    const star = actionButton("star", session.starred ? "star-filled" : "star", t("Star"));
    star.ariaPressed = String(session.starred);
    const project = Labels.project(session.project);
    const projectLink = el(
      "a",
      { class: "truncate", href: Site.url(session.projectPage), title: project },
      project,
    );
    /** @type {(name: string, title: string | null, ...content: DomChild[]) => HTMLElement} */
    const figure = (name, title, ...content) =>
      el("td", { class: `cell-${name} numeric`, title }, content);
    const started = t("Started {date}", { date: Format.dateTime(session.startedAt) });
    const files = tn("{n} file", "{n} files", session.files);
    return el(
      "tr",
      { "data-key": session.key },
      el("td", { class: "cell-select" }, el("label", null, box), star),
      titleCell(row, isOpen),
      el("td", { class: "cell-project" }, projectLink),
      el(
        "td",
        { class: "cell-agent muted" },
        el("span", { class: "truncate" }, session.agentLabel),
      ),
      figure(
        "date",
        started,
        Format.date(session.endedAt),
        session.endedAt !== null && el("span", { class: "caption" }, Format.time(session.endedAt)),
      ),
      figure("active", null, Format.duration(session.activeSeconds)),
      figure(
        "files",
        null,
        session.files > 0 && [
          Widgets.lineCounts(session.added, session.removed),
          el("span", { class: "caption" }, files),
        ],
      ),
      figure("cost", null, SessionParts.cost(session)),
      figure("grade", null, Widgets.grade(session.grade)),
    );
  }

  /** @type {(facet: string, group: SessionGroup, open: boolean) => HTMLElement} */
  function drawGroup(facet, group, open) {
    const toggle = Dom.el(
      "button",
      { "data-action": "group", "data-main": true, "aria-expanded": open },
      Dom.icon(open ? "chevron-down" : "chevron-right"),
      SessionParts.groupHeading(facet, group),
    );
    return Dom.el("tr", { class: "group-row" }, Dom.el("td", { colspan: 9 }, toggle));
  }

  return { head, draw, drawGroup, actionButton };
})();
