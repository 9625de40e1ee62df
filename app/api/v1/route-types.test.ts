import { readdirSync } from "node:fs";
import { expect, test } from "vitest";

test("route-types.ts lists every route; `npx vitest run route-types -u` writes it", async () => {
  const lines = readdirSync(import.meta.dirname, { recursive: true })
    .map(String)
    .filter((file) => file.endsWith("/route.ts"))
    .map((file) => file.slice(0, -"/route.ts".length))
    .map((folder) => `  "/${folder.replace(/\[(\w+)\]/g, "{$1}")}": typeof import("./${folder}/route");\n`)
    .sort();
  const about = "/** What the pages' client is typed from. After adding a route: `npx vitest run route-types -u`. */";
  await expect(`${about}\nexport interface Routes {\n${lines.join("")}}\n`).toMatchFileSnapshot("./route-types.ts");
});
