import type {
  Page,
  PlaywrightTestArgs,
  PlaywrightTestOptions,
  PlaywrightWorkerArgs,
  PlaywrightWorkerOptions,
  TestType,
} from "@playwright/test";
import type { Case, Trial, Ui } from "./common.js";

export { expect } from "@playwright/test";
export type { Case, Ui };

export interface AttachOptions {
  /** Each event waits for `step`. */
  held?: boolean;
  /** Replaces the `ui` of the settings. */
  ui?: Ui;
  /** Replaces `check.agent_urls` of the settings. */
  agentUrls?: string[];
}

/** An AG-UI event, or a broken connection or an HTTP error. `index` counts from 0 in its turn. */
export interface At {
  turn: number;
  index: number;
  type: string;
}

export interface Agui extends Trial {
  /** Sends an unchanged page's agent traffic to the case, and watches the page. Call it before `page.goto`. */
  attach(page: Page, source: Case, options?: AttachOptions): Promise<void>;
  /** Lets a held stream's next event through, or all up to one of this type. Resolves once the page has drawn it. */
  step(until?: string): Promise<At>;
  /** Opens one of the case's gates. Without a name, it lets a held stream run. */
  release(gate?: string): Promise<void>;
}

export interface AguiOptions {
  /** Seconds to wait for a first run, a step or a verdict. The default is 10. */
  aguiWait: number;
}

export interface AguiWorkerOptions {
  /** A running server. The default is AGUI_FIXTURE_URL, or else a server for each worker. */
  aguiServer: string | undefined;
}

export const test: TestType<
  PlaywrightTestArgs & PlaywrightTestOptions & AguiOptions & { agui: Agui },
  PlaywrightWorkerArgs & PlaywrightWorkerOptions & AguiWorkerOptions
>;
