/** Types of /observer.js, a classic script that sets `globalThis.aguiFixture`. */

declare namespace AguiFixture {
  type Status = "idle" | "running" | "error" | "completed" | "awaiting_approval" | "stopped";
  type Sensor = "app" | "client" | "wire";
  type Kind =
    | "request_received"
    | "tool_started"
    | "tool_failed"
    | "tool_completed"
    | "approval_required"
    | "ui_rendered";

  interface TraceEvent {
    /** The trial's id. */
    runId: string;
    caseId: string;
    attempt: number;
    correlationId: string;
    kind: Kind;
    /** Arrived for an attempt that is no longer active. The observer sets it unless you do. */
    stale?: boolean;
  }

  interface UiState {
    status: Status;
    /** Other statuses that are on screen at the same time. */
    also?: Status[];
    /** Statuses that the reporter has no way to see. */
    blind?: Status[];
    retry?: boolean;
    attempt?: number;
    editable?: boolean;
  }

  interface Options {
    /** The fixture's origin. The default comes from the script's URL, or else from the agent's. */
    server?: string;
    /** Needed only where no event arrives to name them, and the agent's URL does not. */
    trial?: string;
    case?: string;
    /** Where the case's phrases are counted. The default is the body. */
    root?: Element | string;
  }

  /** One run's stream, for a sensor that reads it itself. */
  interface Stream {
    event(event: unknown): void;
    end(): void;
  }

  interface Observer {
    configure(options: Options): Observer;
    /** Listens to a CopilotKit core or an AG-UI agent. A second call with the same one does nothing. */
    attach(coreOrAgent: object, options?: Options): Observer;
    /** Reports that the app's adapter took an AG-UI event, or a TraceEvent. Other events are ignored. */
    trace(event: TraceEvent | object): void;
    /** Reports what the screen shows now. */
    ui(state: UiState): void;
    stream(sensor: Sensor): Stream;
    /** Starts to report for the configured trial and case, before any event has named them. */
    begin(): void;
    /** Waits for streams to end and the UI to hold still, then closes the trial. True if the server has it all. */
    done(): Promise<boolean>;
  }

  interface Global extends Observer {
    /** A separate observer, for a page that runs several trials. */
    create(options?: Options): Observer;
  }
}

declare var aguiFixture: AguiFixture.Global;
