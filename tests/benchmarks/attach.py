"""Times what `agui.attach` adds to a Playwright test of the CopilotKit expenses app, in the packed npm package."""

import json
import os
import shutil
import statistics
import tempfile
from pathlib import Path

from tests.benchmarks.harness import tool_case
from tests.frontends.support import BROWSERS, serve_apps
from tests.npm.support import Project

ROUNDS = 15
SPEC = """
import { test } from "agui-fixture/playwright";

for (let round = 0; round <= ROUNDS; round++)
  for (const attaches of ["usual", "tenfold", false])
    test(`${round} ${attaches}`, async ({ page, agui }) => {
      const marks = [performance.now()];
      const mark = () => marks.push(performance.now());
      if (attaches) await agui.attach(page, attaches);
      mark();
      await page.goto("");
      await page.getByTestId("copilot-chat-textarea").fill("Hello");
      mark();
      if (attaches) {
        await page.keyboard.press("Enter");
        await agui.expectPass();
      }
      mark();
      const [attach, load, judge] = marks.slice(1).map((at, place) => at - marks[place]);
      if (round) console.log(JSON.stringify({ attaches, attach, load, judge, both: attach + load }));
    });
"""


def main():
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as home, serve_apps() as apps:
        project = Project(Path(home)).install_packed()
        project.configure_playwright(next(filter(None, map(shutil.which, BROWSERS))), baseURL=apps.url("expenses"))
        project.write("tests/attach.spec.ts", SPEC.replace("ROUNDS", str(ROUNDS)))
        project.write("agui-fixture.yaml", "cases: cases")
        for name, times in (("usual", 1), ("tenfold", 10)):
            project.write(f"cases/{name}.yaml", tool_case(["look_up"] * times, 20 * times))
        output = project.succeeds("npx playwright test --workers 1 --reporter list")
    rounds = [json.loads(line) for line in output.splitlines() if line.startswith("{")]

    def median(name, attaches="usual"):
        return statistics.median(each[name] for each in rounds if each["attaches"] == attaches)

    print(f"attach: {median('attach'):.0f} ms")
    print(f"load and type: {median('load'):.0f} ms attached, {median('load', False):.0f} ms not")
    print(f"added in all: {median('both') - median('both', False):.0f} ms")
    print(f"from Enter to the verdict: {median('judge'):.0f} ms, and {median('judge', 'tenfold'):.0f} at ten times")


if __name__ == "__main__":
    main()
