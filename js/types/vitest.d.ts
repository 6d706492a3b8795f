import type { TestAPI } from "vitest";
import type { Case, Shown, Trial, Ui } from "./common.js";

export { expect } from "vitest";
export type { Case, Ui };

/** What a test can tell the observer by itself. */
export interface Observer {
  /** Listens to a CopilotKit core or an AG-UI agent. */
  attach(coreOrAgent: object): unknown;
  /** Reports that the app's adapter took an event. */
  trace(event: object): void;
  /** Reports what the screen shows now. */
  ui(state: {
    status: Shown | "idle";
    also?: Shown[];
    retry?: boolean;
    attempt?: number;
    editable?: boolean;
  }): void;
}

export interface Agui extends Trial {
  /** Watches an unchanged component. Resolves with the `runtimeUrl`, or the agent's URL, to render it with. */
  attach(source: Case, options?: { ui?: Ui }): Promise<string>;
  /** Opens one of the case's gates. */
  release(gate: string): Promise<void>;
  /** This test's own observer. Unless the test attaches, it is `globalThis.aguiFixture` too. */
  observer: Observer;
}

export const test: TestAPI<{ agui: Agui }>;
