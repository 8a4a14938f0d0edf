/** A session of the catalogue, with the reader's curation applied. */
interface ListedSession extends CatalogSession {
  starred: boolean;
  hidden: boolean;
}

interface SessionForest {
  /** Parents come before their children. */
  order: ListedSession[];
  parentOf: Map<ListedSession, ListedSession>;
  childrenOf: Map<ListedSession, ListedSession[]>;
  rootOf: Map<ListedSession, ListedSession>;
}

interface SessionCounts {
  sessions: number;
  subagents: number;
}

interface SessionGroup extends SessionCounts {
  value: string;
  /** In the list's order, without the subagents that nest under them. */
  members: ListedSession[];
  cost: number | null;
}

interface SessionListRow {
  id: string;
  session: ListedSession;
  depth: number;
  /** Its own subagents. */
  subagents: ListedSession[];
  /** Earlier one-liners with the same title. */
  repeats: ListedSession[];
}

interface GroupListRow {
  id: string;
  group: SessionGroup;
}

type ListRow = SessionListRow | GroupListRow;

type ListState = ReturnType<typeof ListStates.create>;

/** `FileTouch` of analysis/summary.py. */
type FileTouchRow = [
  path: string,
  added: number,
  removed: number,
  editSteps: number[],
  readSteps: number[],
];

interface TouchedFile {
  id: string;
  project: string;
  path: string;
  /** Newest first. */
  touches: { session: ListedSession; touch: FileTouchRow }[];
  sessions: number;
  edits: number;
  reads: number;
  added: number;
  removed: number;
  lastAt: number | null;
}
