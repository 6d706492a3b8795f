import { resolve } from "node:path";

export default {
  output: "export",
  basePath: "/expenses-next",
  trailingSlash: true,
  turbopack: { root: resolve(import.meta.dirname, "../..") },
};
