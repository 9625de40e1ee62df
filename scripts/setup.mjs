// Installs and builds, each only when needed. With --no-build it only installs.
import { run } from "./run.mjs";
import { BUILD_STAMP, SOURCES, whenChanged } from "./stamp.mjs";

whenChanged("node_modules/.stressboard-stamp", ["package-lock.json"], () => {
  console.log("Installing dependencies…");
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--loglevel=error"]);
});
whenChanged("lib/store/generated/.stamp", ["prisma/schema.prisma", "package-lock.json"], () =>
  run("prisma", ["generate"]),
);
if (!process.argv.includes("--no-build")) {
  whenChanged(BUILD_STAMP, SOURCES, () => {
    console.log("Building…");
    run("node", ["scripts/build.mjs"]);
  });
}
