import { readdirSync } from "node:fs";
import { expect, test } from "vitest";

test("routes.ts lists every route; `npx vitest run v1/routes -u` writes it", async () => {
  const lines = readdirSync(import.meta.dirname, { recursive: true })
    .map(String)
    .filter((file) => file.endsWith("/route.ts"))
    .map((file) => file.slice(0, -"/route.ts".length))
    .map((folder) => `  "/${folder.replace(/\[(\w+)\]/g, "{$1}")}": () => import("./${folder}/route"),\n`)
    .sort();
  const head = [
    "// biome-ignore-all lint/suspicious/noImportCycles: the API's description is itself a route, and each is loaded later.",
    "",
    "/** What is served, described and typed for the pages. After adding a route: `npx vitest run v1/routes -u`. */",
    "export const ROUTES = {",
  ];
  await expect(`${head.join("\n")}\n${lines.join("")}};\n`).toMatchFileSnapshot("./routes.ts");
});
