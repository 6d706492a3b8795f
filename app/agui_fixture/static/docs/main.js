// Draws /openapi.json.
import { api } from "../shared/api.js";
import { byId, fill, h } from "../shared/dom.js";

/** A schema as a type, with links to the named ones. @param {any} schema @returns {(Node | string)[]} */
function typeOf(schema = {}) {
  if (schema.$ref) {
    const name = schema.$ref.split("/").pop();
    return [h("a", { href: `#${name}` }, name)];
  }
  /** @type {object[] | undefined} */
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return options.flatMap((option) => [" | ", ...typeOf(option)]).slice(1);
  if (schema.enum)
    return [schema.enum.map((/** @type {unknown} */ value) => JSON.stringify(value)).join(" | ")];
  return schema.type === "array" ? ["[", ...typeOf(schema.items), "]"] : [schema.type ?? "any"];
}

/** @param {string} name @param {(Node | string)[]} type @param {string} [text] */
const line = (name, type, text) =>
  h(
    "tr",
    {},
    h("td", { className: "mono" }, name),
    h("td", { className: "mono" }, ...type),
    h("td", {}, text),
  );

/** @param {any} [content] */
const bodyOf = (content = {}) =>
  content["application/json"]
    ? typeOf(content["application/json"].schema)
    : [Object.keys(content).join(", ")];

/** @param {string} path @param {string} method @param {any} operation */
function route(path, method, { summary, description, parameters = [], requestBody, responses }) {
  const title = h("code", {}, h("strong", {}, method.toUpperCase()), ` ${path} `);
  const table = h("table");
  for (const { name, in: place, schema, description } of parameters) {
    table.append(line(`${name} (${place})`, typeOf(schema), description));
  }
  if (requestBody) table.append(line("body", bodyOf(requestBody.content)));
  for (const [status, reply] of Object.entries(responses)) {
    table.append(line(`→ ${status}`, bodyOf(reply.content), reply.description));
  }
  const head = h("summary", {}, title, h("span", { className: "muted" }, description ?? summary));
  return h("details", { className: "card stack" }, head, table);
}

/** @param {[string, any]} entry */
function model([id, { description, properties = {}, required = [] }]) {
  const fields = Object.entries(properties).map(([name, field]) =>
    line(required.includes(name) ? name : `${name}?`, typeOf(field), field.description),
  );
  const about = description && h("p", {}, description);
  return h("section", { id, className: "card stack" }, h("h3", {}, id), about, h("table", {}, ...fields));
}

const { paths, components } = await api("/openapi.json");
for (const [path, methods] of Object.entries(paths)) {
  for (const [method, operation] of Object.entries(methods))
    byId("routes").append(route(path, method, operation));
}
fill(byId("schemas"), ...Object.entries(components.schemas).map(model));
