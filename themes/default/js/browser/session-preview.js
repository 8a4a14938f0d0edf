/* global Chunks, Curation, CurationActions, Dialog, Dom, Format, Labels, Page, SessionParts, Site, StepText, Widgets, t, tn */
"use strict";

/** A look at a session without leaving the list. */
const SessionPreview = (() => {
  const FILES_SHOWN = 6;

  /** @param {ListedSession} session */
  function facts(session) {
    const { el } = Dom;
    const where = [
      Labels.project(session.project),
      session.branch,
      session.agentLabel,
      ...session.models,
      session.machine,
    ];
    const howMuch = [
      session.endedAt !== null && Format.dateTime(session.endedAt),
      session.activeSeconds !== null &&
        t("{time} active", { time: Format.duration(session.activeSeconds) }),
      (session.totalCost !== null || session.unpriced > 0) &&
        SessionParts.cost(session).textContent,
      session.prompts > 0 && tn("{n} prompt", "{n} prompts", session.prompts),
      session.toolCalls > 0 && tn("{n} tool call", "{n} tool calls", session.toolCalls),
      session.failures > 0 && t("{n} failed", { n: session.failures }),
      session.commits > 0 && tn("{n} commit", "{n} commits", session.commits),
    ];
    const lines = [where, howMuch].map((parts) => el("p", null, parts.filter(Boolean).join(" · ")));
    const verdict = el(
      "div",
      { class: "chips" },
      session.grade && Widgets.grade(session.grade),
      SessionParts.badges(session),
      el("span", null, session.verdict),
    );
    return el("div", { class: "preview-facts" }, el("div", { class: "muted" }, lines), verdict);
  }

  /** @type {(heading: string, ...content: DomChild[]) => HTMLElement} */
  const section = (heading, ...content) =>
    Dom.el("section", null, Dom.el("h3", { class: "caption" }, heading), content);

  /** @type {(heading: string, key: string, step: number | null) => Promise<DomChild>} */
  async function stepSection(heading, key, step) {
    const found = step === null ? null : await StepText.load(key, step);
    return found && section(heading, StepText.draw(found));
  }

  /** @param {ListedSession} session */
  async function filesSection({ key, files }) {
    if (!files) return null;
    /** @type {FileTouchRow[]} */
    const touches = (await Chunks.load("files"))[key] ?? [];
    const changed = touches
      .filter((touch) => touch[3].length)
      .sort((a, b) => b[1] + b[2] - a[1] - a[2]);
    const items = changed.slice(0, FILES_SHOWN).map(([path, added, removed, [step]]) => {
      const link = Widgets.path(path, { href: Site.sessionUrl(key, step) });
      return Dom.el("li", null, link, Widgets.lineCounts(added, removed));
    });
    const rest = changed.length - items.length;
    return section(
      tn("{n} file changed", "{n} files changed", files),
      Dom.el("ul", { class: "ranking" }, items),
      rest > 0 && Dom.el("p", { class: "caption" }, t("and {n} more", { n: rest })),
    );
  }

  /** @type {(session: ListedSession, dialog: HTMLDialogElement) => DomChild} */
  function actions(session, dialog) {
    const { button } = Widgets;
    const keys = [session.key];
    const star = button(t("Star"), () => {
      CurationActions.toggleStar(keys);
      showStar();
    });
    const showStar = () => (star.ariaPressed = String(Curation.isStarred(session.key)));
    showStar();
    /** @type {(label: string, run: () => void) => HTMLElement} */
    const closing = (label, run) =>
      button(label, () => {
        dialog.close();
        run();
      });
    return [
      star,
      closing(t("Rename"), () => CurationActions.rename(session)),
      closing(session.hidden ? t("Restore") : t("Hide"), () =>
        CurationActions.setHidden(keys, !session.hidden),
      ),
      Dom.el(
        "a",
        { class: "button primary push", href: Site.sessionUrl(session.key) },
        t("Open session"),
      ),
    ];
  }

  /**
   * Up and down go through the list's sessions, Enter opens one and Space closes the preview.
   * @param {ListedSession[]} sessions
   * @param {ListedSession} first
   * @param {(last: ListedSession) => void} [onLeave] called if the reader moved to another session
   */
  function open(sessions, first, onLeave) {
    let index = sessions.indexOf(first);
    const dialog = Dialog.open({
      title: first.title,
      class: "wide preview",
      body: null,
      footer: [],
    });
    const [heading, body, footer] = ["h2", ".dialog-body", ".dialog-footer"].map((s) =>
      Dom.find(dialog, s),
    );

    async function show() {
      const session = sessions[index];
      const content = Dom.el("div", { class: "stack" }, facts(session));
      dialog.ariaLabel = heading.textContent = session.title;
      Dom.fill(body, content);
      Dom.fill(footer, actions(session, dialog));
      body.focus();
      const sections = [
        stepSection(t("Request"), session.key, session.requestStep),
        stepSection(t("Final answer"), session.key, session.answerStep),
        filesSection(session),
      ];
      for (const pending of sections) content.append(Dom.el("div", null, await pending));
    }

    dialog.addEventListener("keydown", (event) => {
      const by = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }[event.key];
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (by && sessions[index + by]) {
        index += by;
        Page.reportFailure(show());
      } else if (event.target !== body) return;
      else if (event.key === " ") dialog.close();
      else if (event.key === "Enter") Dom.find(footer, "a").click();
      else return;
      event.preventDefault();
    });
    dialog.addEventListener("close", () => {
      const gaveWayToAnother = document.querySelector("dialog:modal");
      if (sessions[index] !== first && !gaveWayToAnother) onLeave?.(sessions[index]);
    });
    Page.reportFailure(show());
  }

  return { open };
})();
