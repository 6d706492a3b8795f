/** Types of screen.js, wire.js and page.js, which script.py joins into one function. */

declare namespace Check {
  type Selectors = Partial<Record<string, string>>;

  interface Profile {
    name: string;
    marker: string;
    input: string;
    after: string;
    status: Selectors;
    cards: Selectors;
    actions: Selectors;
  }

  interface Config {
    server: string;
    trial: string;
    case: string;
    /** The URL that plays the case. */
    target: string;
    patterns: { url: string; route: string; envelope: string };
    ui: { input?: string; root?: string; after?: string; status?: Selectors; actions: Selectors };
    profiles: Profile[];
    /** `check` drives this tab, and uses it for one case after another. */
    driven: boolean;
  }

  interface Traffic {
    runs: number;
    openRuns: number;
    /** Agent requests in flight that are not runs. */
    openOthers: number;
    /** Runs that were dropped, because they were sent over a WebSocket. */
    dropped: number;
    /** The status of the last answer that refused a run. */
    refused: number;
    /** The latest run stopped to ask for approval. */
    asking: boolean;
  }
}
