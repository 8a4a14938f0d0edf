/** What render/session/timeline.py writes. Its comments say what each column holds. */
interface TimelineData {
  start?: number;
  names: string[];
  kinds: number[];
  at?: number[];
  took?: (number | null)[];
  waited?: number[];
  stopped?: number[];
  active?: number[];
  requests?: [
    step: number[],
    fresh: number[],
    cached: number[],
    output: number[],
    context: (number | null)[],
    cost: (number | null)[],
  ];
  files?: string[];
  edits?: [step: number, file: number, added: number, removed: number][];
  commits?: [step: number, hash: string, subject: string][];
  subagents?: [
    key: string,
    title: string,
    step: number | null,
    active: number[],
    at: number[],
    cost: (number | null)[],
  ][];
  vitals: {
    wall?: number;
    active?: number;
    turns?: number;
    longest_turn?: [step: number, seconds: number];
    categories?: [kind: string, calls: number, failed: number | null, seconds: number | null][];
    slowest?: number[];
    window?: number;
  };
}

/** In the browser, times are seconds from the session's start, and costs are dollars. */
interface TimeSpan {
  start: number;
  end: number;
}

interface TimelineRequest {
  step: number;
  fresh: number;
  cached: number;
  output: number;
  context: number | null;
  cost: number | null;
}

interface TimelineSubagent extends TimeSpan {
  key: string;
  title: string;
  step: number | null;
  active: TimeSpan[];
  /** When each of its requests was made, and the cost up to and with it. */
  at: number[];
  spent: number[];
  isPriced: boolean;
}

/** A stretch of time that an axis draws `width` long. */
interface Squeeze extends TimeSpan {
  width: number;
  /** Nobody was at work. */
  idle: boolean;
}

interface Playhead {
  step: number;
  time: number;
  /** It was moved to a step and not to a time, so every call up to there shows its result. */
  settled: boolean;
}

/** What a chart shows at some point, or what its keys have moved to. */
interface ChartSpot {
  step: number | null;
  /** Where it is drawn. */
  box: { x: number; y: number; width: number; height: number };
  facts: string[];
  subagent?: TimelineSubagent;
}

interface ChartSource {
  /** Its class. */
  name: string;
  label: string;
  height: number;
  draw(brush: Brush): void;
  /** How many spots the keys move through. */
  count(): number;
  spot(number: number): ChartSpot;
  numberAt(point: { x: number; y: number }): number | null;
  /** The first spot in view. */
  first(): number;
  /** Bring a spot into view. */
  reveal(number: number): void;
}

type SessionTimeline = ReturnType<typeof Timeline.decode>;
type ReplayPlayer = ReturnType<typeof Player.create>;
type ReplayTotals = ReturnType<ReturnType<typeof RunningTotals.create>>;
type StepLabelSource = ReturnType<typeof StepLabels.create>;
type Brush = NonNullable<ReturnType<typeof Painter.begin>>;
type TimelineViewport = ReturnType<typeof TimeWindow.create>;
