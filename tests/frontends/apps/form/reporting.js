// Everything that the form knows about the observer. Without ?observer= none of it loads or runs.
import { useEffect } from "react";
import { settings } from "../shared/settings.js";
import { planted } from "./bugs.js";

let observer = null;

export async function loadObserver() {
  if (!settings.observer) return;
  await new Promise((onload, onerror) => {
    const src = `${settings.observer}/observer.js`;
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
  if (!planted("reports-nothing")) observer = globalThis.aguiFixture;
}

export function reportEvent(event) {
  if (settings.sensor === "app") observer?.trace(event);
}

export function useReporting(core, { status, retry, attempt, editable }) {
  useEffect(() => {
    observer?.attach(core);
  }, [core]);
  useEffect(() => {
    observer?.ui({ status, retry, attempt: attempt || undefined, editable });
  }, [status, retry, attempt, editable]);
}
