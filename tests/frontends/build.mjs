// Builds each app under apps/ into dist/<app>/. The apps share their bundled libraries in dist/assets/.
import { mkdir, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const APPS = ["form", "chat", "legacy", "assistant"];

const page = (app) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${app}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="../assets/production/${app}.css">
<div id="root"></div>
<script type="module" src="load.js"></script>
</html>
`;

// StrictMode mounts twice only in a development build of React, so ?strict selects one.
const loader = (app) => `const strict = new URLSearchParams(location.search).has("strict");
await import(strict ? "../assets/development/${app}.js" : "../assets/production/${app}.js");
`;

const bundle = (mode) =>
  build({
    entryPoints: Object.fromEntries(APPS.map((app) => [app, `apps/${app}/main.jsx`])),
    outdir: `dist/assets/${mode}`,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    jsx: "automatic",
    conditions: [mode, "module", "style"],
    define: { "process.env.NODE_ENV": JSON.stringify(mode) },
    loader: { ".woff": "file", ".woff2": "file", ".ttf": "file" },
    logLevel: "error",
  });

process.chdir(import.meta.dirname);
await rm("dist", { recursive: true, force: true });
await Promise.all([bundle("production"), bundle("development")]);
for (const app of APPS) {
  await mkdir(`dist/${app}`);
  await writeFile(`dist/${app}/load.js`, loader(app));
  await writeFile(`dist/${app}/index.html`, page(app));
}
