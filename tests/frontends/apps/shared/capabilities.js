// What every chat app offers its agent.
import { z } from "zod";

export const locale = { description: "user locale", value: "en-GB" };

export const setTheme = {
  name: "set_theme",
  description: "Change the page's colour theme.",
  parameters: z.object({ theme: z.string() }),
  async handler({ theme }) {
    if (theme === "broken") throw new Error("There is no theme called broken.");
    document.documentElement.dataset.chosenTheme = theme;
    return { theme };
  },
};

export const resetTheme = {
  name: "reset_theme",
  description: "Go back to the default colour theme.",
  parameters: z.object({}),
  async handler() {
    delete document.documentElement.dataset.chosenTheme;
    return { theme: "default" };
  },
};

export const confirmAction = {
  name: "confirm_action",
  description: "Ask the user a yes-or-no question before acting.",
  parameters: z.object({ question: z.string() }),
};
