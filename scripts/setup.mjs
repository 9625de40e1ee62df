// Installs and builds, each only when needed. With --no-build it only installs.
import fs from "node:fs";
import { root, run } from "./run.mjs";
import { BUILD_STAMP, SOURCES, whenChanged } from "./stamp.mjs";

// npm runs this as `prepare` at the end of its own install, which is how a git URL gets built.
const justInstalled =
  ["ci", "install"].includes(process.env.npm_command ?? "") && fs.existsSync(`${root}/node_modules/next`);

whenChanged("node_modules/.stressboard-stamp", ["package-lock.json"], () => {
  if (justInstalled) return;
  console.log("Installing dependencies…");
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--dry-run=false", "--loglevel=error"]);
});
whenChanged("lib/store/generated/.stamp", ["prisma/schema.prisma", "package-lock.json"], () =>
  run("prisma", ["generate"], {}, { quiet: true }),
);
if (!process.argv.includes("--no-build")) {
  whenChanged(BUILD_STAMP, SOURCES, () => {
    console.log("Building, which takes about a minute…");
    run("node", ["scripts/build.mjs"]);
  });
}
