// Run it for each release that has a new migration, and commit what it writes. Never remake a released one.
import { root, run } from "./run.mjs";

run("node", ["scripts/setup.mjs"]);
const [{ build }, { oneFile }] = await Promise.all([import("esbuild"), import("./bundles.mjs")]);
// Two folders down, as e2e/support is, since the helpers find the checkout from there.
const outfile = `${root}/.cache/scripts/upgrade-fixture.mjs`;
const entryPoints = ["e2e/upkeep/make-fixture.ts"];
await build({ ...oneFile, entryPoints, outfile });
run("node", [outfile]);
