/* global Chunks, Dom, FacetMenu, FileHistory, FileIndex, Format, Keys, Labels, ListControls, ListStates, ListedSessions, Page, VirtualRows, Widgets, t, tn */
"use strict";

// The Files view: which sessions touched this file?
(() => {
  /** @type {(file: TouchedFile, state: ListState) => HTMLElement} */
  function drawRow(file, state) {
    const { el } = Dom;
    const params = new URLSearchParams(state.params);
    params.set("in", file.project);
    params.set("file", file.path);
    const link = Widgets.path(file.path, { href: `#${params}`, "data-main": true });
    const project = () => el("span", { class: "truncate" }, Labels.project(file.project));
    const byline = el(
      "div",
      { class: "row-detail phone-only" },
      project(),
      el("span", null, tn("{n} session", "{n} sessions", file.sessions)),
    );
    /** @type {(name: string, content: DomChild) => HTMLElement} */
    const figure = (name, content) => el("td", { class: `cell-${name} numeric` }, content);
    return el(
      "tr",
      null,
      el("td", { class: "cell-path" }, el("div", { class: "row-text" }, link, byline)),
      el("td", { class: "cell-project muted" }, project()),
      figure("date", Format.date(file.lastAt)),
      figure("sessions", Format.number(file.sessions)),
      figure("reads", Format.number(file.reads)),
      figure("edits", Format.number(file.edits)),
      figure("files", file.edits > 0 && Widgets.lineCounts(file.added, file.removed)),
    );
  }

  function drawHead() {
    const labels = {
      path: t("File"),
      project: t("Project"),
      date: t("Last active"),
      sessions: t("Sessions"),
      reads: t("Reads"),
      edits: t("Edits"),
      files: t("Changes"),
    };
    const cells = Object.entries(labels).map(([sort, label], index) =>
      Dom.el(
        "th",
        { class: `cell-${sort} ${index > 1 ? "numeric" : ""}`, "data-sort": sort },
        label,
      ),
    );
    return Dom.el("thead", null, Dom.el("tr", { "aria-rowindex": 1 }, cells));
  }

  /** @type {(files: Map<string, TouchedFile>, state: ListState) => DomChild} */
  function projectChoices(files, state) {
    /** @param {URLSearchParams} others */
    const count = (others) =>
      FacetMenu.tally(FileIndex.select(files.values(), others), (file) => [file.project]);
    return FacetMenu.choices("project", state, count, Labels.project);
  }

  /** @type {(files: Map<string, TouchedFile>, state: ListState) => HTMLElement} */
  function nothingFound(files, state) {
    const { button, empty } = Widgets;
    if (!files.size) return empty(t("No files yet"), t("No session has read or changed a file."));
    const withRead = new URLSearchParams(state.params);
    withRead.set("show", "all");
    const n = FileIndex.select(files.values(), withRead).length;
    if (n) {
      const why = tn("{n} file was only read.", "{n} files were only read.", n);
      return empty(
        t("No changed file matches"),
        why,
        button(t("Show files read too"), () => state.set({ show: "all" })),
      );
    }
    const clear = () => state.set({ q: "", project: "", "not-project": "" });
    return empty(
      t("No files match these filters"),
      t("Only files that an agent’s own tools read or edited are known."),
      ListControls.clearButton(clear),
    );
  }

  Page.register("browser/files", async (root, signal) => {
    const { el } = Dom;
    /** @type {Map<string, TouchedFile>} */
    let files = new Map();
    /** @type {{id: string, dialog: HTMLDialogElement} | null} */
    let opened = null;
    const state = ListStates.create(draw, signal);
    const text = ListControls.textFilter(t("Filter by path"), state);
    /** @type {[string, string][]} */
    const scopes = [
      ["", t("Changed")],
      ["all", t("Changed or read")],
    ];
    const scope = ListControls.segmented("show", t("Which files"), scopes, state);
    const projects = FacetMenu.chip(t("Project"), () => projectChoices(files, state));
    const [active, afterword, head, body] = [
      el("div", { class: "chips active-filters" }),
      el("div"),
      drawHead(),
      el("tbody"),
    ];
    const table = el("table", { class: "table grid-table file-table" }, head, body);
    const updateHead = ListControls.sortable(head, Object.keys(FileIndex.COLUMNS), state);
    const view = VirtualRows.create(
      body,
      (/** @type {TouchedFile} */ file) => drawRow(file, state),
      signal,
    );

    function drawHistory() {
      const file = files.get(FileIndex.idOf(state.get("in"), state.get("file")));
      if (opened?.id === file?.id) return;
      opened?.dialog.close();
      const current = (opened = file ? { id: file.id, dialog: FileHistory.open(file) } : null);
      current?.dialog.addEventListener("close", () => {
        if (opened === current && !signal.aborted) state.set({ in: "", file: "" }, { push: false });
      });
    }

    function draw() {
      const found = FileIndex.sorted(FileIndex.select(files.values(), state.params), state.params);
      Dom.find(root, "[data-file-count]").textContent = tn("{n} file", "{n} files", found.length);
      Dom.fill(active, ListControls.filterChips(state, []));
      Dom.fill(afterword, !found.length && nothingFound(files, state));
      for (const update of [text.update, scope.update, updateHead]) update();
      table.hidden = !found.length;
      view.show(found);
      drawHistory();
    }

    const toolbar = el(
      "div",
      { class: "toolbar list-toolbar" },
      text.element,
      projects,
      scope.element,
    );
    Dom.fill(Dom.find(root, "[data-file-browser]"), toolbar, active, table, afterword);
    Keys.bind(
      [
        { keys: ["j"], label: t("Next file"), run: () => view.step(1) },
        { keys: ["k"], label: t("Previous file"), run: () => view.step(-1) },
        { keys: ["f"], label: t("Filter by path"), run: () => text.input.focus() },
      ],
      signal,
    );
    await ListedSessions.follow(async (sessions) => {
      files = FileIndex.build(
        sessions.filter(({ hidden }) => !hidden),
        await Chunks.load("files"),
      );
      draw();
    }, signal);
  });
})();
