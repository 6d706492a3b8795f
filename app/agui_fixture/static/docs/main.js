// Swagger UI draws /openapi.json. Its bundle is a classic script that sets `SwaggerUIBundle`.
import { SERVER } from "../shared/api.js";
import { byId, fill } from "../shared/dom.js";

fill(byId("server"), SERVER);

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.dispatchEvent(new Event("change"));

Reflect.get(
  globalThis,
  "SwaggerUIBundle",
)({
  url: `${SERVER}/openapi.json`,
  dom_id: "#viewer",
  deepLinking: true,
  validatorUrl: null,
});
