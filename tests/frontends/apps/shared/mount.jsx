import { StrictMode, useEffect } from "react";
import { createRoot } from "react-dom/client";
import { settings } from "./settings.js";
import "./page.css";

/** Counts mounts in <html data-mounts>, so that a test can tell that StrictMode was in force. */
function CountMounts({ children }) {
  useEffect(() => {
    const { dataset } = document.documentElement;
    dataset.mounts = Number(dataset.mounts ?? 0) + 1;
  }, []);
  return children;
}

export function mount(app) {
  const tree = <CountMounts>{app}</CountMounts>;
  createRoot(document.getElementById("root")).render(
    settings.strict ? <StrictMode>{tree}</StrictMode> : tree,
  );
}
