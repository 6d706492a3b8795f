// Builds each app into dist/<app>/. The apps of one bundle share their libraries in dist/assets/<bundle>/.
import { execFile } from "node:child_process";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import { build } from "esbuild";

const STRICT_APPS = Object.fromEntries(
  ["form", "chat", "legacy", "assistant"].map((app) => [app, `apps/${app}/main.jsx`]),
);

// An alias holds for a whole bundle, so each other version of a library needs its own.
const BUNDLES = {
  production: {
    apps: {
      ...STRICT_APPS,
      expenses: "apps/expenses/main.jsx",
      vue: "apps/vue/main.js",
      angular: "apps/angular/main.js",
    },
  },
  // In a bundle of its own, the desk loads none of the libraries of the others.
  desk: { apps: { desk: "apps/desk/main.jsx" } },
  development: { apps: STRICT_APPS, mode: "development" },
  "copilotkit-1.61": {
    apps: { "expenses-1.61": "apps/expenses/main.jsx" },
    alias: { "@copilotkit/react-core": "copilotkit-1.61" },
  },
  "copilotkit-1.68": {
    apps: { "expenses-1.68": "apps/expenses/accountant.jsx" },
    alias: { "@copilotkit/react-core": "copilotkit-1.68" },
  },
  "first-word": {
    apps: { "chat-first-word": "apps/chat/main.jsx" },
    alias: { "rehype-harden": "rehype-harden-first-word" },
  },
};

const page = (name, app) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${app}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="../assets/${name}/${app}.css">
<div id="root"></div>
<script type="module" src="${app in STRICT_APPS ? "load.js" : `../assets/${name}/${app}.js`}"></script>
</html>
`;

// StrictMode mounts twice only in a development build of React, so ?strict selects one.
const loader = (app) => `const strict = new URLSearchParams(location.search).has("strict");
await import(strict ? "../assets/development/${app}.js" : "../assets/production/${app}.js");
`;

async function bundle([name, { apps, alias, mode = "production" }]) {
  await build({
    entryPoints: apps,
    outdir: `dist/assets/${name}`,
    alias,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    jsx: "automatic",
    conditions: [mode, "module", "style"],
    define: {
      "process.env.NODE_ENV": JSON.stringify(mode),
      __VUE_OPTIONS_API__: "false",
      __VUE_PROD_DEVTOOLS__: "false",
      __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: "false",
    },
    loader: { ".woff": "file", ".woff2": "file", ".ttf": "file" },
    logLevel: "error",
  });
  if (mode !== "production") return;
  for (const app of Object.keys(apps)) {
    await mkdir(`dist/${app}`);
    await writeFile(`dist/${app}/index.html`, page(name, app));
    if (app in STRICT_APPS) await writeFile(`dist/${app}/load.js`, loader(app));
  }
}

async function exportNext() {
  const command = ["node_modules/next/dist/bin/next", "build", "apps/expenses-next"];
  await promisify(execFile)(process.execPath, command, {
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  });
  await rename("apps/expenses-next/out", "dist/expenses-next");
  await rm("apps/expenses-next/.next", { recursive: true });
}

process.chdir(import.meta.dirname);
await rm("dist", { recursive: true, force: true });
await mkdir("dist");
await Promise.all([exportNext(), ...Object.entries(BUNDLES).map(bundle)]);
