/** Types of the scripts in this folder, which server/page_script.py joins into one function. */

declare namespace Attached {
  type Selectors = Partial<Record<string, string>>;
  type At = { turn: number; index: number; type: string };

  interface Config {
    server: string;
    trial: string;
    case: string;
    /** The URL that plays the case. */
    target: string;
    patterns: { url: string; route: string; envelope: string };
    ui: { input?: string; root?: string; after?: string; status?: Selectors; actions: Selectors };
    calls: { path: string; method?: string; body_has?: string }[];
    keepWrites: boolean;
    allowWrites: string[];
    driven: boolean;
    pauses: boolean;
    held: boolean;
    mostRuns: number;
    /** The server does not have the app's own `/info` yet. */
    asksInfo: boolean;
  }

  interface Item {
    kind?: "button" | "field" | "icon" | "busy";
    text: string;
    value?: string;
    disabled?: boolean;
    alarm?: boolean;
    green?: boolean;
    listed?: boolean;
    chat?: boolean;
    collapsed?: boolean;
  }

  interface Seen {
    item: Item;
    element: Element;
  }

  interface Call {
    method: string;
    path: string;
    operation: string;
    digest: string;
    matches: number[];
    ambient: boolean;
  }

  interface Channel {
    credentials: { threadId: string; runId: string; joinToken: string };
    refusal?: "refuse" | "refuse-join";
  }

  /** One line of a stepped answer. */
  interface Step {
    at?: At;
    status?: number;
    headers?: Record<string, string>;
    /** Pieces of bytes, one character for each byte. */
    data?: string[];
    /** The run is on the Intelligence channel, so its steps have `events` in place of `data`. */
    channel?: Channel;
    events?: unknown[];
    checkpoint?: string;
    wait?: number;
    hold?: string;
    end?: "closed" | "dropped";
  }

  /** What the wire needs of the page. */
  interface Listener {
    /** Resolves when the app may have the step. */
    admit(step: Step): Promise<void>;
    step(step: Step): Promise<void>;
    /** How the user answered since the last run, if at all. */
    answer(): string;
    typed(): string[];
    /** Whether the app makes this run by itself as it loads, to greet the user or to test its connection. */
    isOpening(input?: { messages?: unknown[] }): boolean;
  }

  type Clock = ReturnType<typeof createClock>;
  type Screen = ReturnType<typeof createScreen>;
}

declare var aguiFixturePause: ((at: Attached.At, lines?: string[]) => Promise<void>) | undefined;
declare var aguiFixtureIsLive: ((method: string, url: string, body: string) => Promise<boolean>) | undefined;
/** How the scripts in ../record reach the driver. */
declare var aguiFixtureHeard: (message: object) => Promise<void>;
