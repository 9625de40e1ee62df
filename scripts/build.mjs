import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { bundles, server } from "./bundles.mjs";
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
await Promise.all([build(bundles), build(server)]);
