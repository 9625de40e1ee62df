import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { bundles } from "./bundles.mjs";
import { root, run } from "./run.mjs";

const at = (/** @type {string} */ relative) => path.join(root, relative);

if (!fs.existsSync(at("lib/store/generated"))) run("prisma", ["generate"]);
run("next", ["build"], { NODE_ENV: "production" }, { quiet: true });
// Next makes this beside the source, and puts nothing in it.
if (fs.existsSync(at("cache")) && fs.readdirSync(at("cache")).length === 0) fs.rmdirSync(at("cache"));
fs.rmSync(at("dist"), { recursive: true, force: true });
// Next links its external packages, and npm pack drops links.
fs.cpSync(at(".next/standalone"), at("dist/app"), { recursive: true, dereference: true });
fs.cpSync(at(".next/static"), at("dist/app/.next/static"), { recursive: true });
fs.cpSync(at("public"), at("dist/app/public"), { recursive: true });
await build(bundles);

// The launcher screens each request by its route, and asking the server for them would load all their code at each start.
const api = at("app/api/v1");
const routes = fs
  .readdirSync(api, { recursive: true, encoding: "utf8" })
  .filter((file) => path.basename(file) === "route.ts")
  .map((file) => [
    `/${path.dirname(file).replaceAll(path.sep, "/").replaceAll("[", "{").replaceAll("]", "}")}`,
    fs.readFileSync(path.join(api, file), "utf8").match(/(?<=^export const )[A-Z]+\b(?= = )/gm) ?? [],
  ]);
fs.writeFileSync(at("dist/routes.json"), JSON.stringify(Object.fromEntries(routes)));
