/* global CurationActions, Dom, Keys, ListControls, ListOrder, ListRows, SessionPreview, SessionRow, VirtualRows, Widgets, t */
"use strict";

/** The session list as a table, with its selection and its keys. */
const SessionTable = (() => {
  /**
   * @param {ListState} state
   * @param {Set<string>} toggled the rows that the reader unfolded, and the groups they folded
   * @param {AbortSignal} signal
   */
  function create(state, toggled, signal) {
    const { el } = Dom;
    const columns = Object.keys(ListRows.COLUMNS);
    /** @type {{groups: SessionGroup[], facet: string, tree?: SessionForest}} */
    let shown = { groups: [], facet: "" };
    /** @type {ListRow[]} */
    let rows = [];
    /** @type {Set<string>} */
    let selected = new Set();
    let lastSelected = -1;

    const isOpen = (/** @type {string} */ id) => toggled.has(id);
    const members = () => shown.groups.flatMap((group) => group.members);
    const sessionsIn = (/** @type {ListRow[]} */ some) =>
      some.flatMap((row) => ("session" in row ? row.session : []));

    const selectAll = el("input", { type: "checkbox", "aria-label": t("Select all") });
    selectAll.onchange = () => select(selected.size ? [] : members().map(({ key }) => key));
    const head = el("thead", null, SessionRow.head(selectAll));
    const body = el("tbody");
    const selectionBar = el("div", { class: "selection-bar toolbar" });
    const table = el("table", { class: "table grid-table session-table" }, head, body);
    const updateHead = ListControls.sortable(head, columns, state);
    const view = VirtualRows.create(body, drawRow, signal);

    /** @param {ListRow} row */
    function drawRow(row) {
      return "group" in row
        ? SessionRow.drawGroup(shown.facet, row.group, !toggled.has(row.id))
        : SessionRow.draw(row, selected.has(row.id), isOpen);
    }

    function layOut() {
      const { groups, facet, tree } = shown;
      const byDate = ListOrder.current(state.params, columns).column === "date";
      rows = groups.flatMap((group) => {
        const id = `group ${facet} ${group.value}`;
        const folded = !tree || toggled.has(id);
        /** @type {ListRow[]} */
        const beneath = folded ? [] : ListRows.rowsOf(group.members, tree, { isOpen, byDate });
        return facet ? [{ id, group }, ...beneath] : beneath;
      });
      // An action must never reach a session that the filters have taken out of sight.
      const listed = selected.size ? [...members(), ...sessionsIn(rows)] : [];
      select(listed.map(({ key }) => key).filter((key) => selected.has(key)));
    }

    /** @param {Iterable<string>} keys */
    function select(keys) {
      selected = new Set(keys);
      selectAll.checked = selected.size > 0 && members().every(({ key }) => selected.has(key));
      selectAll.indeterminate = selected.size > 0 && !selectAll.checked;
      selectionBar.hidden = !selected.size;
      Dom.fill(
        selectionBar,
        el("strong", null, t("{n} selected", { n: selected.size })),
        Widgets.button(t("Star"), () => CurationActions.toggleStar([...selected]), "small"),
        Widgets.button(
          showsHidden() ? t("Restore") : t("Hide"),
          () => hide([...selected]),
          "small",
        ),
        Widgets.button(t("Cancel"), () => select([]), "quiet small"),
      );
      view.show(rows);
    }

    const showsHidden = () => state.get("hidden") === "only";
    const hide = (/** @type {string[]} */ keys) => CurationActions.setHidden(keys, !showsHidden());

    /** A row stands for the repeats that are folded into it too. */
    function keysOf(/** @type {ListRow} */ row) {
      if (!("session" in row)) return [];
      const folded = isOpen(`repeats ${row.id}`) ? [] : row.repeats;
      return [row.id, ...folded.map(({ key }) => key)];
    }

    /** @type {(index: number, asRange: boolean) => void} */
    function toggleSelected(index, asRange) {
      const other = asRange && lastSelected >= 0 ? lastSelected : index;
      const keys = rows.slice(Math.min(index, other), Math.max(index, other) + 1).flatMap(keysOf);
      const change = selected.has(rows[index].id) ? "delete" : "add";
      for (const key of keys) selected[change](key);
      lastSelected = index;
      select(selected);
    }

    /** @param {string} id */
    function toggle(id) {
      if (!toggled.delete(id)) toggled.add(id);
      layOut();
    }

    /** @param {string} id */
    function focusRow(id) {
      const index = rows.findIndex((row) => row.id === id);
      if (index >= 0) view.focus(index);
    }

    /** @type {(action: string | undefined, index: number, shiftKey?: boolean) => unknown} */
    function act(action, index, shiftKey = false) {
      const row = rows[index];
      if (!row) return false;
      if ("group" in row) return action === "group" && toggle(row.id);
      if (action === "select") toggleSelected(index, shiftKey);
      if (action === "subagents" || action === "repeats") toggle(`${action} ${row.id}`);
      if (action === "star") CurationActions.toggleStar([row.id]);
      if (action === "rename") CurationActions.rename(row.session);
      if (action === "hide") hide(keysOf(row));
      if (action === "preview")
        SessionPreview.open(sessionsIn(rows), row.session, ({ key }) => focusRow(key));
      return true;
    }

    Dom.on(
      body,
      "click",
      "[data-action]",
      (control, event) => act(control.dataset.action, view.indexOf(control), event.shiftKey),
      signal,
    );

    const focused = () => view.indexOf(document.activeElement);
    /** The row that has the focus, or else the one under the pointer. */
    const pointedAt = () =>
      focused() >= 0 ? focused() : view.indexOf(body.querySelector("tr:hover"));

    /** @param {boolean} open */
    function unfold(open) {
      const control = body.querySelector(`tr:focus-within [aria-expanded="${!open}"]`);
      return control instanceof HTMLElement && control.click();
    }

    /** @type {(by: 1 | -1) => Shortcut["run"]} */
    const mover = (by) => (event) =>
      // The arrows scroll the page as usual until the focus is in the list.
      event.key.startsWith("Arrow") && focused() < 0 ? false : view.step(by);

    /** @type {Shortcut[]} */
    const shortcuts = [
      { keys: ["j", "ArrowDown"], label: t("Next session"), run: mover(1) },
      { keys: ["k", "ArrowUp"], label: t("Previous session"), run: mover(-1) },
      { keys: [" "], label: t("Preview"), run: () => act("preview", pointedAt()) },
      {
        keys: ["ArrowRight", "ArrowLeft"],
        label: t("Unfold or fold"),
        run: ({ key }) => unfold(key === "ArrowRight"),
      },
      { keys: ["x"], label: t("Select"), run: () => act("select", focused()) },
      { keys: ["Escape"], label: t("Select none"), run: () => selected.size > 0 && select([]) },
      {
        keys: ["s"],
        label: t("Star"),
        run: () =>
          selected.size ? CurationActions.toggleStar([...selected]) : act("star", focused()),
      },
      {
        keys: ["h"],
        label: t("Hide or restore"),
        run: () => (selected.size ? hide([...selected]) : act("hide", focused())),
      },
      { keys: ["r"], label: t("Rename"), run: () => act("rename", focused()) },
    ];
    Keys.bind(shortcuts, signal);

    return {
      element: el("div", null, el("div", { class: "selection-anchor" }, selectionBar), table),
      /** @type {(groups: SessionGroup[], facet: string, tree: SessionForest) => void} */
      show(groups, facet, tree) {
        shown = { groups, facet, tree };
        lastSelected = -1;
        updateHead();
        layOut();
      },
      focusRow,
    };
  }

  return { create };
})();
