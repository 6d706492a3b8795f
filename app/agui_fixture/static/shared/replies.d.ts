// The server's replies. `make types` writes this file from the Python models.

export type Reply =
  | About
  | Accepted
  | At
  | AttachReply
  | Brief
  | CaseSummary
  | Cases
  | Comparison
  | ComparisonView
  | Created
  | DetailView
  | DivergenceAt
  | ErrorReply
  | EvidenceView
  | Finding
  | FindingView
  | Forgotten
  | ForkSummary
  | ForkView
  | Forks
  | LineView
  | Named
  | RequestRule
  | Results
  | Row
  | Shot
  | Sides
  | SinceBaseline
  | StateView
  | StepHold
  | StepView
  | Stepping
  | TableView
  | TraceEvent
  | UiCheck
  | UiMoment
  | UiState;

export interface About {
  does: string;
  should: string;
}
export interface Accepted {
  accepted: number;
}
/**
 * An AG-UI event. A broken connection, an HTTP error and a user's action have a `type` of their own.
 */
export interface At {
  turn: number;
  index: number;
  type: string;
}
export interface AttachReply {
  script: string;
  agentUrls: string[];
  agentRequests: RequestRule[];
  infoRequests: RequestRule[];
  targets: string[];
}
/**
 * A request fits if it fits every part. All but `method` are patterns, which Python and JavaScript read alike.
 */
export interface RequestRule {
  method?: string;
  url?: string;
  body?: string;
  fields?: {
    [k: string]: string;
  };
}
export interface Brief {
  id: string;
  input: string;
  user: {
    [k: string]: unknown;
  }[];
  needs: string[];
  tool: string | null;
  probes: string[];
  statuses: ("idle" | "running" | "error" | "completed" | "awaiting_approval" | "stopped")[];
  ui: {
    [k: string]: unknown;
  };
  source: {
    [k: string]: unknown;
  };
}
export interface CaseSummary {
  id: string;
  description: string;
  symptom: string;
  reports: string[];
  suites: string[];
  valid: boolean;
}
export interface Cases {
  cases: CaseSummary[];
  problems: string[];
}
export interface Comparison {
  caseId: string;
  original: string;
  fork: string | null;
  changed: {
    [k: string]: unknown;
  };
  source: "observed" | "emitted";
  firstDivergentIndex: number | ("none" | "not-observed" | "not-run");
  divergence: DivergenceAt | null;
  ui: Sides;
}
export interface DivergenceAt {
  index: number;
  expected: TraceEvent | null;
  observed: TraceEvent | null;
}
export interface TraceEvent {
  runId: string | null;
  caseId: string;
  attempt: number;
  correlationId: string;
  kind: "request_received" | "tool_started" | "tool_failed" | "tool_completed" | "approval_required" | "ui_rendered";
  late?: boolean;
}
export interface Sides {
  original: UiState[];
  fork: UiState[];
}
export interface UiState {
  status: "idle" | "running" | "error" | "completed" | "awaiting_approval" | "stopped";
  also?: ("idle" | "running" | "error" | "completed" | "awaiting_approval" | "stopped")[];
  blind?: ("idle" | "running" | "error" | "completed" | "awaiting_approval" | "stopped")[];
  retry?: boolean;
  attempt?: number;
  editable?: boolean;
}
export interface ComparisonView {
  outcome: string;
  detail: string;
  columns: string[];
  sides: string[][];
}
export interface Created {
  id: string;
  url: string;
}
export interface DetailView {
  about: string;
  evidence: EvidenceView;
  gates: string[];
  played: boolean;
  runsTool: boolean;
  comparison: ComparisonView | null;
  latestFork: ForkView | null;
}
export interface EvidenceView {
  verdict: "fail" | "pending" | "not-observed" | "not-run" | "pass";
  findings: FindingView[];
  notes: string[];
  lanes: string[];
  lanesKey: string;
  steps: StepView[];
  states: StateView[];
  toolExecutions: number;
}
export interface FindingView {
  message: string;
  code: string;
  layer: string;
  at: string;
}
export interface StepView {
  cells: string[];
  diverges: boolean;
}
export interface StateView {
  text: string;
  after: string;
}
export interface ForkView {
  id: string;
  comparison: ComparisonView | null;
}
export interface ErrorReply {
  error: string;
  message: string;
}
export interface Finding {
  code:
    | "crash"
    | "ungated"
    | "repeated"
    | "false-success"
    | "lost-input"
    | "stuck"
    | "silent"
    | "stale"
    | "differs"
    | "junk"
    | "bad-history"
    | "no-control"
    | "wrong-trace"
    | "wrong-status"
    | "wrong-retry"
    | "wrong-text"
    | "wrong-element"
    | "wrong-call"
    | "console-error"
    | "page-error"
    | "wrong-request"
    | "extra-request"
    | "missing-request"
    | "unfinished-stream"
    | "wrong-executions"
    | "unclassified"
    | "missing-case"
    | "interrupted"
    | "unreachable"
    | "by-hand"
    | "does-not-apply"
    | "not-played"
    | "refused"
    | "not-driven"
    | "not-reported"
    | "waiting";
  message: string;
  layer?: "adapter" | "ui-update" | "active-attempt" | "approval-gate" | "request";
  at?: At;
  about?: string;
}
export interface Forgotten {
  forgotten: number;
}
export interface ForkSummary {
  name: string;
  family: string;
  title: string;
  turn: number;
  subject: string | null;
}
export interface Forks {
  forks: ForkSummary[];
}
export interface LineView {
  key: string;
  caseId: string;
  trial: string | null;
  label: string;
  tone: string;
  tags: string[];
  cells: {
    [k: string]: string;
  };
  reason: string;
  detail: DetailView | null;
}
export interface Named {
  id: string;
}
export interface Results {
  version: number;
  status: "fail" | "pending" | "not-observed" | "not-run" | "pass";
  results: Row[];
  evicted: {
    [k: string]: number;
  };
  ranAt?: string;
  fixtureVersion?: string;
  app?: string;
  coverage?: string[];
  shard?: number[];
  idleShards?: string[];
}
export interface Row {
  caseId: string;
  runId: string | null;
  verdict: "fail" | "pending" | "not-observed" | "not-run" | "pass";
  expected: TraceEvent[];
  emitted: TraceEvent[];
  observed: TraceEvent[];
  firstDivergentIndex: number | ("none" | "not-observed" | "not-run");
  divergence: DivergenceAt | null;
  ui: UiCheck;
  toolExecutions: number;
  replay: number | ("none" | "not-observed" | "not-run");
  findings: Finding[];
  notes: string[];
  diagnosis: Finding | null;
  waitingFor: string | null;
  sensor: ("app" | "client" | "wire") | null;
  closed: boolean;
  counts: boolean;
  known: boolean;
  fixed: boolean;
  about?: About;
  ownCase?: boolean;
  reason?: string;
  skipped?: boolean;
  baseline?: SinceBaseline;
  gates?: string[];
  forkOf?: string;
  byOperation?: boolean;
  film?: Shot[];
  healthyFilm?: Shot[];
  screenshot?: string;
  screenshotFile?: string;
  pageErrors?: string[];
  rerun?: string;
}
export interface UiCheck {
  verdict: "fail" | "pending" | "not-observed" | "not-run" | "pass";
  expected: {
    [k: string]: unknown;
  };
  observed: UiState | null;
  states: UiMoment[];
}
export interface UiMoment {
  after: number;
  ui: UiState;
}
export interface SinceBaseline {
  new: Finding[];
  gone: Finding[];
}
export interface Shot {
  at: At;
  words?: string;
  picture?: string;
}
export interface StepHold {
  id: number;
  caseId: string;
  at: At;
  event: string;
  canFail: boolean;
}
export interface Stepping {
  trial: string;
  on: boolean;
  held: StepHold[];
  failed: string[];
}
export interface TableView {
  status: "fail" | "pending" | "not-observed" | "not-run" | "pass";
  notes: string[];
  trials: number;
  counts: {
    [k: string]: number;
  };
  total: number;
  page: number;
  pageSize: number;
  columns: string[];
  lines: LineView[];
}
