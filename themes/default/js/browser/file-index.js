/* global ListFilters, ListOrder, ListRows */
"use strict";

/** Turns each session's files into each file's sessions. */
const FileIndex = (() => {
  /** @type {Record<string, (file: TouchedFile) => string | number | null>} */
  const COLUMNS = {
    edits: (file) => file.edits,
    path: (file) => file.path,
    project: (file) => file.project || null,
    date: (file) => file.lastAt,
    sessions: (file) => file.sessions,
    reads: (file) => file.reads,
    files: (file) => file.added + file.removed,
  };

  /** @type {(project: string, path: string) => string} */
  const idOf = (project, path) => `${project}\0${path}`;

  /**
   * @param {ListedSession[]} sessions newest first
   * @param {Record<string, FileTouchRow[]>} touchesByKey
   */
  function build(sessions, touchesByKey) {
    /** @type {Map<string, TouchedFile>} */
    const files = new Map();
    for (const session of sessions) {
      const project = session.project ?? "";
      for (const touch of touchesByKey[session.key] ?? []) {
        const [path, added, removed, editSteps, readSteps] = touch;
        const id = idOf(project, path);
        let file = files.get(id);
        if (!file) {
          file = {
            id,
            project,
            path,
            touches: [],
            sessions: 0,
            edits: 0,
            reads: 0,
            added: 0,
            removed: 0,
            lastAt: session.endedAt,
          };
          files.set(id, file);
        }
        file.touches.push({ session, touch });
        file.edits += editSteps.length;
        file.reads += readSteps.length;
        file.added += added;
        file.removed += removed;
      }
    }
    // What a subagent touched counts for the session that it worked for.
    const { rootOf } = ListRows.subagentForest(sessions);
    for (const file of files.values()) {
      file.sessions = new Set(file.touches.map(({ session }) => rootOf.get(session))).size;
    }
    return files;
  }

  /**
   * @param {Iterable<TouchedFile>} files
   * @param {URLSearchParams} params
   */
  function select(files, params) {
    const keeps = ListFilters.valueTest(params, "project");
    const query = params.get("q")?.replaceAll("\\", "/");
    const holdsWords = ListFilters.wordTest(query ?? "");
    const withRead = params.get("show") === "all";
    return [...files].filter(
      ({ project, path, edits }) =>
        (withRead || edits > 0) &&
        keeps([project]) &&
        (!query || holdsWords(path.replaceAll("\\", "/"))),
    );
  }

  /** @type {(files: TouchedFile[], params: URLSearchParams) => TouchedFile[]} */
  const sorted = (files, params) => ListOrder.sorted(files, COLUMNS, params);

  return { COLUMNS, idOf, build, select, sorted };
})();
