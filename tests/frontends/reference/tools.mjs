// What the chat offers its agent.
export const context = [{ description: "user locale", value: "en-GB" }];
export const HUMAN_TOOL = "confirm_action";

const handlers = {
  set_theme({ theme }) {
    if (theme.toLowerCase() === "broken") throw new Error("There is no such theme.");
    return { theme };
  },
  reset_theme: () => ({ theme: "default" }),
};

export const tools = [...Object.keys(handlers), HUMAN_TOOL].map((name) => ({
  name,
  description: name,
  parameters: { type: "object" },
}));

export const hasHandler = (call) => Object.hasOwn(handlers, call.function.name);

/** Runs a frontend tool. A failure is a result too, so that the agent hears of it. */
export function runTool({ function: { name, arguments: text } }, bug) {
  let args;
  try {
    args = JSON.parse(bug("parses-empty-arguments") ? text : text || "{}");
  } catch (error) {
    if (bug("parse-unguarded") || bug("parses-empty-arguments")) throw error;
    return { error: "The arguments are not JSON." };
  }
  try {
    return handlers[name](args);
  } catch (error) {
    if (bug("handler-unguarded")) throw error;
    return { error: error.message };
  }
}
