/* global Chunks, Page, Prefs, Site, Toast, t */
"use strict";

/**
 * Stars, titles, hidden sessions and pinned steps. They are timed edits, as in curation.py: some
 * built into the site and some kept in this browser. The latest edit of a thing wins.
 */
const Curation = (() => {
  const PREFERENCE = "curation";
  const UNSENT = "curation-unsent";
  const TITLE_LIMIT = 500;
  const changes = new EventTarget();
  /** @type {Map<string, CurationEdit>} */
  let built = new Map();
  /** @type {Map<string, CurationEdit>} */
  let local = new Map();
  /** @type {((file: string) => Promise<unknown>) | undefined} */
  let saver;

  /** @param {CurationTarget} target */
  const idOf = ({ field, session, step }) => `${field} ${session} ${step ?? ""}`;

  /** @param {CurationEdit[]} edits */
  const byId = (edits) => new Map(edits.map((edit) => [idOf(edit), edit]));

  const announce = () => changes.dispatchEvent(new Event("change"));

  function readLocal() {
    const stored = Prefs.get(PREFERENCE, /** @type {CurationEdit[]} */ ([]));
    local = byId(Array.isArray(stored) ? stored.filter((edit) => edit?.session) : []);
  }

  /** Wait for this before asking anything. */
  async function ready() {
    built = byId(await Chunks.load("curation"));
    readLocal();
  }

  /** @param {string} id */
  function latest(id) {
    const [ours, theirs] = [local.get(id), built.get(id)];
    return ours && (!theirs || ours.at > theirs.at) ? ours : theirs;
  }

  /** @type {(field: CurationField, session: string, step?: number) => CurationEdit["value"]} */
  function valueOf(field, session, step) {
    const edit = local.size || built.size ? latest(idOf({ field, session, step })) : undefined;
    return edit?.value ?? (field === "title" ? "" : false);
  }

  /**
   * @param {(CurationTarget & {value: CurationEdit["value"]})[]} wanted
   * @returns {() => void} undoes it
   */
  function change(wanted) {
    readLocal();
    const before = wanted.map((e) => ({ ...e, value: valueOf(e.field, e.session, e.step) }));
    for (const edit of wanted) {
      // It must win even over an edit from a machine whose clock runs ahead.
      const at = Math.max(Date.now() / 1000, (latest(idOf(edit))?.at ?? 0) + 0.001);
      local.set(idOf(edit), { ...edit, at });
    }
    const kept = Prefs.set(PREFERENCE, [...local.values()]);
    announce();
    if (saver) save(saver);
    else if (!kept) warnSoon(t("This browser will not keep your edits. Save a curation file."));
    return () => change(before);
  }

  /**
   * The caller's own confirmation would replace a message shown at once.
   * @param {string} message
   */
  function warnSoon(message) {
    setTimeout(() => Toast.show(message));
  }

  /** @param {(file: string) => Promise<unknown>} send */
  async function save(send) {
    try {
      await send(file());
      Prefs.set(UNSENT, null);
    } catch {
      Prefs.set(UNSENT, true);
      warnSoon(t("Not saved to disk. The edit is kept in this browser."));
    }
    announce();
  }

  /** This browser's edits, as the text of a curation file. */
  function file() {
    const edits = [...local.values()];
    return `${JSON.stringify({ format: "agentsite-curation", version: 1, edits }, null, 2)}\n`;
  }

  /** This browser's edits that the site was not built with. */
  const unbuilt = () => [...local].filter(([id, edit]) => latest(id) === edit).map(([, e]) => e);

  /**
   * The edits of this field that are in force, newest first.
   * @param {CurationField} field
   */
  function inForce(field) {
    const edits = [...new Set([...built.keys(), ...local.keys()])].flatMap(
      (id) => latest(id) ?? [],
    );
    return edits.filter((edit) => edit.field === field && edit.value).sort((a, b) => b.at - a.at);
  }

  /** @type {(field: CurationField) => (keys: string[], value: boolean) => () => void} */
  const setterOf = (field) => (keys, value) =>
    change(keys.map((session) => ({ field, session, value })));

  Page.register("*", (_, signal) => {
    const refresh = () => Page.reportFailure(ready().then(announce));
    Prefs.onChange(PREFERENCE, refresh, signal);
    Site.onRebuilt(refresh, signal);
  });

  return {
    TITLE_LIMIT,
    ready,
    file,
    unbuilt,
    inForce,
    /** @param {string} key */
    isStarred: (key) => Boolean(valueOf("starred", key)),
    /** @param {string} key */
    isHidden: (key) => Boolean(valueOf("hidden", key)),
    /** @type {(key: string, step: number) => boolean} */
    isPinned: (key, step) => Boolean(valueOf("pinned", key, step)),
    /** @param {string} key */
    title: (key) => String(valueOf("title", key)) || null,
    setStarred: setterOf("starred"),
    setHidden: setterOf("hidden"),
    /** @type {(session: string, step: number, value: boolean) => () => void} */
    setPinned: (session, step, value) => change([{ field: "pinned", session, step, value }]),
    /** @type {(session: string, title: string) => () => void} */
    setTitle: (session, title) =>
      change([
        { field: "title", session, value: title.trim().slice(0, TITLE_LIMIT).toWellFormed() },
      ]),
    /** @type {(listener: () => void, signal: AbortSignal) => void} */
    onChange: (listener, signal) => changes.addEventListener("change", listener, { signal }),
    /** Whether edits go straight to disk. */
    isSaving: () => Boolean(saver) && !Prefs.get(UNSENT, false),
    /**
     * For `agentsite serve`: hand over the file after every edit.
     * @param {(file: string) => Promise<unknown>} send
     */
    saveWith(send) {
      saver = send;
      readLocal();
      if (Prefs.get(UNSENT, false)) save(send);
      else announce();
    },
  };
})();
