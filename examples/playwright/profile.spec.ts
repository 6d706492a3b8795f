import { expect, test } from "./agui-fixture";

// APP_URL is a form that takes its runtimeUrl, and the server to load /observer.js from, in the query string.
function formUrl(runtimeUrl: string, observer: string) {
  const url = new URL(process.env.APP_URL ?? "http://localhost:3000/");
  url.searchParams.set("runtimeUrl", runtimeUrl);
  url.searchParams.set("observer", observer);
  return url.href;
}

test("a failed tool shows an error", async ({ page, agui }) => {
  await page.goto(formUrl(agui.url("tool-failure"), agui.server));
  await page.getByRole("textbox").fill("Change my name to Ada Lovelace");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("alert")).toBeVisible();
  await agui.expectPass("tool-failure");
});

test("a late failure does not undo a retry", async ({ page, agui }) => {
  await page.goto(formUrl(agui.url("retry-after-failure"), agui.server));
  await page.getByRole("textbox").fill("Change my name to Ada Lovelace");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByText("Saved.")).toBeVisible();
  await agui.expectPass("retry-after-failure");
});
