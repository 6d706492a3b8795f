/** A case's id, or a case of the test's own: YAML text, or an object with the same fields. */
export type Case = string | Record<string, unknown>;

export type Shown = "awaiting_approval" | "running" | "error" | "stopped" | "completed";

/** The app's DOM, in CSS selectors. It is the `ui` of agui-fixture.yaml. */
export interface Ui {
  input?: string;
  root?: string;
  status?: Partial<Record<Shown, string>>;
  after?: string;
  actions?: Partial<Record<"open" | "send" | "retry" | "approve" | "reject" | "stop" | "new_thread", string>>;
}

export interface Trial {
  /** The fixture's origin. */
  server: string;
  /** This test's own trial. A retry of the test gets another. */
  trial: string;
  /** The `runtimeUrl`, or the agent's URL, for an app that reports through the observer. */
  url(caseId: string): string;
  /** Gives this trial a case of its own. Resolves with its `url`. */
  putCase(caseId: string, source: Case): Promise<string>;
  /** Lets the page draw all that was sent, and throws the finding unless it passed. The default is every case that the test took. */
  expectPass(caseId?: string): Promise<void>;
}
