// Finds the Python command, and starts a server with it.
import { spawn } from "node:child_process";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";

const NAME = "agui-fixture";
// `run` keeps its server for as long as this script lives, which ends when its parent does, however that dies.
const KEEPER = 'console.log("AGUI_FIXTURE_URL=" + process.env.AGUI_FIXTURE_URL); process.stdin.resume()';

/** npm puts this package's own command first on PATH, as a link or as a script that names it. @param {string} path */
function isLauncher(path) {
  const text = realpathSync(path) + (statSync(path).size < 10_000 ? readFileSync(path, "latin1") : "");
  return /agui-fixture[\\/](js[\\/])?cli\.js|\.\/lib\/command\.js/.test(text);
}

/** @param {string} program A path, or a name on PATH. */
function locate(program) {
  const folders = /[\\/]/.test(program) ? ["."] : (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const file = process.platform === "win32" ? program.replace(/(\.exe)?$/i, ".exe") : program;
  return folders
    .map((folder) => resolve(folder, file))
    .find((path) => existsSync(path) && statSync(path).isFile() && !isLauncher(path));
}

/** The package is not on PyPI, so the line names the repository that this one came from. */
function installLine() {
  const project = existsSync("package.json") ? readFileSync("package.json", "utf8") : "";
  const source = /"agui-fixture"\s*:\s*"(git\+[\w+.:/@#~%-]+)"/.exec(project)?.[1];
  const url = source?.replace(/\/\/[^/]*:[^/]*@/, "//").replace("#", "@") ?? "git+<the repository's URL>";
  return `pip install "agui-fixture[browser] @ ${url}"`;
}

/** @returns {[string, ...string[]]} */
export function findCommand() {
  const named = process.env.AGUI_FIXTURE_BIN?.trim();
  const [program = NAME, ...words] = named ? (existsSync(named) ? [named] : named.split(/\s+/)) : [];
  const path = basename(program) === "npx" ? undefined : locate(program);
  if (path) return [path, ...words];
  const where = named ? `AGUI_FIXTURE_BIN is "${named}", which is not` : "PATH does not have";
  throw new Error(`${where} the Python command. Install it with: ${installLine()}`);
}

/**
 * The server in AGUI_FIXTURE_URL, or else a new one on a free port.
 * @param {{url?: string, folder?: string, options?: string[]}} how `folder` holds the settings.
 * @returns {Promise<{url: string, stop(): Promise<unknown>}>}
 */
export async function openServer({ url = process.env.AGUI_FIXTURE_URL, folder, options = [] }) {
  if (url) return { url: url.replace(/\/+$/, ""), stop: async () => {} };
  const [program, ...words] = findCommand();
  const command = [...words, "run", ...options, "--", process.execPath, "-e", KEEPER];
  const env = { ...process.env, NODE_OPTIONS: "" };
  const child = spawn(program, command, { cwd: folder, env, stdio: ["pipe", "ignore", "pipe"] });
  const closed = new Promise((resolve) => child.on("close", resolve));
  function stop() {
    child.kill();
    child.stdin.destroy();
    return closed;
  }
  let said = "";
  return new Promise((resolve, reject) => {
    child.stderr.setEncoding("utf8").on("data", (text) => {
      said = (said + text).slice(-10_000);
      const url = /^AGUI_FIXTURE_URL=(\S+)\s/m.exec(said)?.[1];
      if (url) resolve({ url, stop });
    });
    child.on("error", reject);
    closed.then(() => reject(new Error(`${program} did not start a server.\n${said}`)));
  });
}
