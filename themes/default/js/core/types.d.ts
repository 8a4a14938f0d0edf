/** Written at the head of the base bundle by render/assets.py. */
declare const ThemeData: {
  timezone: string;
  /** Where the language differs from English: `Locale` in render/formats.py. */
  formats: object;
  /** Translations by their English text. Each bundle adds those that it uses. */
  text: Record<string, string>;
  /** The files of each vendored library, in loading order. */
  vendor: Record<string, string[]>;
  /** The files of each bundle that is loaded on demand. */
  bundles: Record<string, string[]>;
};

type AppearanceName = "theme" | "contrast" | "motion" | "text";

interface Uint8ArrayConstructor {
  fromBase64?(encoded: string): Uint8Array<ArrayBuffer>;
}

type Mount = (root: HTMLElement, signal: AbortSignal) => unknown;
type Tone = "" | "blue" | "green" | "amber" | "red" | "violet";

type DomChild = Node | string | number | false | null | undefined | DomChild[];
type DomAttributes = Record<
  string,
  string | number | boolean | null | undefined | ((event: any) => void)
>;

interface Shortcut {
  /** Values of `KeyboardEvent.key`. */
  keys: string[];
  label: string;
  /** Returning false leaves the key to the browser. */
  run(event: KeyboardEvent): unknown;
}

/** A row of render/catalog.py. Counts are the session's own; times are seconds since the epoch. */
interface CatalogSession {
  key: string;
  title: string;
  /** The start of the final answer. */
  answer: string;
  project: string | null;
  projectPage: string;
  branch: string | null;
  worktree: string | null;
  agent: string;
  agentLabel: string;
  machine: string | null;
  models: string[];
  /** Keys of sessions that the site may lack. */
  parent: string | null;
  forkedFrom: string | null;
  archived: boolean;
  automated: boolean;
  /** How many lines of the log could not be read. */
  unreadable: number;
  ending: string;
  status: "needs_you" | "running" | "idle" | "unclean" | "unreadable";
  startedAt: number | null;
  endedAt: number | null;
  activeSeconds: number | null;
  /** The hours in which it was active, counted from 1970 on the site's clock. */
  hours: number[];
  prompts: number;
  messages: number;
  toolCalls: number;
  failures: number;
  requestStep: number | null;
  answerStep: number | null;
  cost: number | null;
  /** With its subagents. */
  totalCost: number | null;
  /** It leaves out usage that has no price or was not recorded. */
  totalCostIsLow: boolean;
  /** How many of its models have no price. */
  unpriced: number;
  /** For some requests, its log has only the output tokens. */
  inputUnrecorded: boolean;
  /** How many files it changed. */
  files: number;
  added: number;
  removed: number;
  commits: number;
  outcome: string;
  score: number | null;
  grade: string | null;
  needsALook: boolean;
  /** A sentence or two on how it went. */
  verdict: string;
}

type CurationField = "starred" | "hidden" | "title" | "pinned";

interface CurationTarget {
  field: CurationField;
  session: string;
  /** Only for "pinned". */
  step?: number;
}

interface CurationEdit extends CurationTarget {
  value: boolean | string;
  at: number;
}
