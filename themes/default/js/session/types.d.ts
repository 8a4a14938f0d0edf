/** What render/session/transcript.py says of a session's steps. Lists hold step indexes. */
interface TranscriptIndex {
  key: string;
  steps: number;
  /** The first step of each `<key>-h`, `-p` and `-t` chunk. */
  segments: number[];
  prose: number[];
  tools: number[];
  prompts: number[];
  failures: number[];
}

/** A piece of a step's body, from render/session/parts.py. Which fields it has depends on `view`. */
interface StepPart {
  view: string;
  text: string;
  html?: string;
  role?: "input" | "output";
  /** `text` with its colour codes. */
  ansi?: string;
  path?: string;
  movedTo?: string;
  action?: "create" | "update" | "delete";
  added?: number;
  removed?: number;
  line?: number;
  state?: "pending" | "in_progress" | "completed";
  chosen?: boolean;
  src?: string;
  withheld?: boolean;
  size?: number;
  name?: string;
  exit?: number;
  incomplete?: boolean;
  empty?: boolean;
  unrecorded?: boolean;
}

/** The parts that one chunk holds of a step. Only a huge step has more than one. */
type StepPiece = () => Promise<StepPart[]>;

/** Styles the characters from `start` up to `end` of a line. */
interface TextSpan {
  start: number;
  end: number;
  class: string;
  style?: string;
}

interface TextLine {
  text: string;
  class?: string;
  /** What the gutter shows. */
  numbers?: string;
  spans?: TextSpan[];
}

/** Gives the start and end of each match in a text. */
type Matcher = (text: string) => [number, number][];

interface StepHit {
  step: number;
  source: "prose" | "tools";
  piece: number;
  part: number;
  /** Which of the part's matches it is. */
  nth: number;
  /** The match and the text beside it. */
  passage: string;
  /** Its step passes a message to or from a subagent. */
  isRelay?: boolean;
  /** If `step` is a subagent's: the way down to it, from the page's own transcript. */
  via?: { step: number; key: string }[];
}

type TranscriptView = ReturnType<typeof Transcript.create>;
type SessionPageApi = ReturnType<typeof SessionPage.create>;

interface SessionTab {
  id: string;
  label: string;
  /** Shown in place of the transcript. A tab without one is a mode of the transcript. */
  panel?: HTMLElement;
  isEmpty?(): boolean;
  enter?(): unknown;
  leave?(): unknown;
}

interface StepAction {
  icon: string;
  label: string;
  /** `key` is a subagent's, for a step that is shown inside its parent. */
  run(step: number, key: string): unknown;
  applies?(step: number, key: string): boolean;
  pressed?(step: number, key: string): boolean;
}

declare const hljs: {
  getLanguage(name: string): unknown;
  highlight(code: string, options: { language: string; ignoreIllegals: true }): { value: string };
};

declare const Diff: {
  diffWordsWithSpace(
    before: string,
    after: string,
    options: { maxEditLength: number },
  ): { value: string; added: boolean; removed: boolean }[] | undefined;
};

declare const Anser: {
  ansiToJson(
    text: string,
  ): { content: string; fg: string | null; bg: string | null; decorations: string[] }[];
};

declare const mermaid: {
  initialize(options: object): void;
  render(id: string, source: string): Promise<{ svg: string }>;
};
