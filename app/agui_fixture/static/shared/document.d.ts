/** The server's replies, as far as the pages read them. core/document.py is the source. */

type Verdict = "fail" | "pending" | "not-observed" | "not-run" | "pass";
type Traced = AguiFixture.TraceEvent & { late?: boolean };

interface Divergence {
  index: number;
  expected: Traced | null;
  observed: Traced | null;
}

interface Row {
  caseId: string;
  runId: string | null;
  verdict: Verdict;
  expected: Traced[];
  emitted: Traced[];
  observed: Traced[];
  firstDivergentIndex: number | string;
  divergence: Divergence | null;
  ui: {
    verdict: Verdict;
    expected: Partial<AguiFixture.UiState>;
    states: { after: number; ui: AguiFixture.UiState }[];
  };
  toolExecutions: number;
  replay: number | string;
  diagnosis: { layer: string; message: string } | null;
  waitingFor: string | null;
  sensor: string | null;
  closed: boolean;
  counts: boolean;
  known: boolean;
  fixed: boolean;
  reason?: string;
  gates?: string[];
  forkOf?: string;
  byOperation?: boolean;
}

interface Results {
  status: Verdict;
  results: Row[];
  evicted: Record<string, number>;
}

interface CaseSummary {
  id: string;
  description: string;
  symptom: string;
  reports: string[];
  suites: string[];
}

interface Comparison {
  original: string;
  changed: { condition: string; attempt?: number };
  source: string;
  divergence: Divergence | null;
  ui: { original: AguiFixture.UiState[]; fork: AguiFixture.UiState[] };
}
