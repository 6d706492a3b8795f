#!/usr/bin/env node
// `npx agui-fixture` runs the Python command.
import { spawn } from "node:child_process";
import { findCommand } from "./lib/command.js";

/** @param {unknown} error */
function fail(error) {
  console.error(`agui-fixture: ${error instanceof Error ? error.message : error}`);
  process.exit(2);
}

try {
  const [program, ...words] = findCommand();
  const child = spawn(program, [...words, ...process.argv.slice(2)], { stdio: "inherit" });
  // A terminal sends Ctrl-C to the command too, which would take a second one as an order to skip its reports.
  process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
  process.on("SIGTERM", () => child.kill("SIGTERM"));
  child.on("error", fail);
  child.on("exit", (code) => process.exit(code ?? 2));
} catch (error) {
  fail(error);
}
