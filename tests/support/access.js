import assert from "node:assert/strict";
import axe from "axe-core";

/** Checks what is on the page at a desktop's width in light, and at a phone's in dark. */
export async function audit({ page }) {
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  for (const [width, value] of [
    [375, "dark"],
    [1280, "light"],
  ]) {
    await page.setViewport({ width, height: 900 });
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
    const { violations } = await page.evaluate(() =>
      globalThis.axe.run({ resultTypes: ["violations"] }),
    );
    const found = violations.map(
      ({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
    );
    assert.deepEqual(found, [], `at ${width} px, ${value}`);
    assert.ok(
      await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
      `nothing overflows ${width} px`,
    );
  }
}
