// A title that has " => " must fail, with the words that follow in its first error.
import type { Page } from "@playwright/test";
import { expect, test } from "agui-fixture/playwright";

async function send(page: Page, query = "") {
  await page.goto(`/${query}`);
  await page.getByRole("textbox").fill("Change my name");
  await page.keyboard.press("Enter");
}

test("steps a held stream, and leaves after its verdict", async ({ page, agui }) => {
  await agui.attach(page, "tool-failure", { held: true });
  await send(page);
  expect(await agui.step()).toEqual({ turn: 1, index: 0, type: "RUN_STARTED" });
  expect(await agui.step()).toMatchObject({ index: 1 });
  await agui.step("TOOL_CALL_END");
  expect(await page.locator(".spinner").count()).toBe(1);
  await agui.release();
  await expect(page.getByText("Retry")).toBeVisible();
  await agui.expectPass();
  await page.goto("/?popup");
});

test("opens the gate of a case in YAML", async ({ page, agui }) => {
  await agui.attach(page, "extends: tool-failure\nturns: [{steps: [call, {gate: go}, execute]}]");
  await send(page);
  await expect(page.locator(".spinner")).toBeVisible();
  await agui.release("go");
  await agui.expectPass();
});

test("has a case that only plays", async ({ page, agui }) => {
  await agui.attach(page, { plays_only: true, turns: [{ steps: [{ say: "Hello" }] }] });
  await send(page);
});

test("has an app that reports by itself", async ({ page, agui }) => {
  const query = new URLSearchParams({ runtimeUrl: agui.url("tool-failure"), observer: agui.server });
  await page.goto(`${process.env.FORM_URL}${query}`);
  await page.getByRole("textbox").fill("Change my name");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("alert")).toBeVisible();
  await agui.expectPass("tool-failure");
});

test("reads elements => `text=Retry` shows once", async ({ page, agui }) => {
  const elements = [{ target: "text=Retry", count: 2 }];
  await agui.attach(page, { extends: "tool-failure", expect: { elements } });
  await send(page);
  await agui.expectPass();
});

test("never asks => tells the user that the connection broke", async ({ agui, page }) => {
  await agui.attach(page, "cut-mid-text");
  await send(page);
});

test("fails after asking => came after the script's end", async ({ page, agui }) => {
  await agui.attach(page, "tool-failure");
  await send(page);
  await agui.expectPass();
  await page.getByText("Retry").click();
});

const hasty = test.extend({ aguiWait: 0 });

hasty("never plays => 1 not-run", ({ agui }) => void agui.url("tool-failure"));

test("runs in a worker => POST /run could not be sent to the fixture", async ({ page, context, agui }) => {
  await agui.attach(page, "tool-failure");
  await Promise.all([context.waitForEvent("requestfailed"), send(page, "?via=worker")]);
});

test("attaches too late => before `page.goto`", async ({ page, agui }) => {
  await page.goto("/");
  await agui.attach(page, "tool-failure");
});

test("misspells a case => tool-failure", ({ page, agui }) => agui.attach(page, "tool-failur"));

test("takes no case => took no case", ({ agui }) => agui.expectPass());

const elsewhere = test.extend({ aguiServer: process.env.STRANGER_URL });

elsewhere("has another server => is not agui-fixture", async ({ agui }) => {
  agui.url("tool-failure");
  await agui.expectPass();
});
