/** Observable Plot, once `Vendor.load("plot")` has resolved. */
declare const Plot: any;

/**
 * The tables of render/dashboard/tables.py, stored by column. A day or an hour is counted from
 * 1970 on the site's clock, and is null for a log without times.
 */
interface DashRows {
  /** A row of the catalogue. */
  session: number[];
  hour: (number | null)[];
  /** An index into `DashSlots.models`. */
  model: number[];
  step: number[];
}

/** What one model did in one session in one quarter-hour. A session's slots are adjacent. */
interface DashSlots extends DashRows {
  quarter: (number | null)[];
  prompts: number[];
  replies: number[];
  replyCharacters: number[];
  activeSeconds: number[];
  requests: number[];
  unpricedRequests: number[];
  input: number[];
  output: number[];
  cacheRead: number[];
  cacheWrite: number[];
  cost: (number | null)[];
  savings: (number | null)[];
  calls: number[];
  failed: number[];
  /** Calls whose result the log does not keep. */
  unrecorded: number[];
  /** An unknown model is "". */
  models: string[];
  /** For each row of the catalogue, the row of the session that it works for, or its own. */
  top: number[];
  bins: Record<"messages" | "seconds" | "calls", number[]>;
  keyTails: string;
  /** The same in all tables of one build. */
  stamp: string;
}

interface DashTables {
  tools: DashRows & {
    tool: number[];
    tools: [name: string, kind: string][];
    calls: number[];
    failed: number[];
    declined: number[];
    unrecorded: number[];
    seconds: number[];
  };
  skills: DashRows & { name: string[]; inferred: boolean[] };
  turns: DashRows & {
    human: boolean[];
    firstResponse: (number | null)[];
    seconds: (number | null)[];
    toolCalls: number[];
  };
  requests: DashRows & { text: string[] };
  commits: DashRows & { hash: string[]; subject: string[] };
  changes: DashRows & {
    path: number[];
    paths: string[];
    edits: number[];
    reworks: number[];
    added: number[];
    removed: number[];
  };
  failures: DashRows & {
    problem: number[];
    problems: [command: string, error: string][];
    kind: string[];
    example: string[];
    recovered: boolean[];
    seconds: (number | null)[];
    cost: (number | null)[];
  };
  declines: DashRows & { command: string[]; target: string[]; feedback: string[] };
  penalties: {
    session: number[];
    step: (number | null)[];
    kind: string[];
    points: number[];
    evidence: string[];
    labels: Record<string, string>;
    /** For each row of the catalogue. */
    confidence: string[];
  };
  intervals: {
    session: number[];
    day: number[];
    /** Milliseconds into the day. */
    start: number[];
    end: number[];
    /** When each day starts and ends, in seconds since the epoch. */
    days: Record<number, [number, number]>;
  };
}

interface DashArchive {
  sessions: ListedSession[];
  slots: DashSlots;
  figures: ReturnType<typeof DashSlotSums.figuresOf>;
  /** Only those that a view `needs` are there. */
  tables: DashTables;
  /** The days with any activity, in order. */
  days: number[];
  /** The day of the build. */
  today: number;
}

/** Both days are included. */
interface DashPeriod {
  kind: "all" | "recent" | "month" | "week" | "day" | "custom";
  from: number;
  to: number;
}

type DashScope = ReturnType<typeof DashScopes.select>;
type DashFacet = "project" | "agent" | "model" | "machine";

type DashSums = InstanceType<typeof DashSlotSums.Sums>;

interface DashUnit {
  format(value: number | null): string;
  /** Follows a column's name in a CSV file. */
  csv?: string;
  /** The values to mark on an axis that must reach `max`, and their labels. */
  ticks(max: number, mostSteps: number): number[];
  tick(value: number): string;
}

interface DashMeasure {
  label: string;
  unit: DashUnit;
  of(sums: DashSums): number | null;
}

/** A stretch of the time axis. */
interface DashBucket {
  label: string;
  tick: string;
  /** The days that it covers within the period, or null if it is an hour. */
  period: DashPeriod | null;
}

interface DashAxis {
  unit: "hour" | "day" | "week" | "month";
  buckets: DashBucket[];
  /** Null for a row without a time. */
  indexOf(hour: number | null): number | null;
}

interface DashSeries {
  label: string;
  colour: string;
  /** One for each bucket. */
  values: (number | null)[];
}

interface DashColumn<Row> {
  label: string;
  value(row: Row): string | number | null;
  /** Makes it a column of figures. */
  unit?: DashUnit;
  /** Drawn in place of the value. */
  cell?(row: Row): DomChild;
  /** On a phone it goes beneath the others, with its label. */
  minor?: boolean;
  csvOnly?: boolean;
  screenOnly?: boolean;
}

interface DashTableSpec<Row = any> {
  rows: Row[];
  columns: DashColumn<Row>[];
  /** What a press on a row's first cell does. */
  pick?(row: Row): void;
  total?: Row;
  /** How many rows are shown at first. */
  limit?: number;
}

/** The parts of a chart that can be pointed at. */
interface DashSpots {
  count: number;
  box(index: number): [x: number, y: number, width: number, height: number];
  tip(index: number): DashTipContent;
  pick?(index: number): void;
}

interface DashTipContent {
  title: string;
  lines: [label: string, value: string, colour?: string][];
  /** What a click does. Without it, a click does nothing. */
  action?: string;
}

interface DashPanelSpec {
  id: string;
  title: string;
  note?: string;
  /** Twelfths of the page's width. */
  span?: number;
  controls?: DomChild;
  /** Without it, the table is all that the panel has. */
  chart?(width: number, height: number): DomChild;
  /** The chart takes whatever height its neighbours leave it. */
  fills?: boolean;
  table(): DashTableSpec;
  footer?: DomChild;
}

/** A session behind a number. */
interface DashEntry {
  session: number;
  step?: number | null;
  value?: DomChild;
  detail?: DomChild;
}

/** What a view draws from. */
interface Dash {
  archive: DashArchive;
  scope: DashScope;
  state: ListState;
  /** Aborts when the view is drawn again or left. */
  signal: AbortSignal;
}

interface DashView {
  id: string;
  label: string;
  needs?: (keyof DashTables)[];
  draw(dash: Dash): DomChild;
}

interface DashPageSpec {
  views: DashView[];
  /** The period to show, if it is not the URL's or else the latest month. */
  period?(asked: DashPeriod | null, archive: DashArchive, params: URLSearchParams): DashPeriod;
  /** The page shows a day or a week, and its arrows pass over those with no activity. */
  short?: boolean;
}
