// Checks the pytest plugin, installed with pip as a user would, against the real server. Arguments go to pytest.
import fs from "node:fs";
import path from "node:path";
import { root, run } from "./run.mjs";
import { whenChanged } from "./stamp.mjs";

const PLUGIN = "clients/pytest";
const VENV = "node_modules/.cache/stressboard-venv";
const python = path.join(root, VENV, process.platform === "win32" ? "Scripts" : "bin", "python");
const install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];

run("node", ["scripts/setup.mjs"]);
whenChanged(`${VENV}/tools.stamp`, [`${PLUGIN}/requirements-dev.txt`], () => {
  console.log("Making a Python environment…");
  run(process.env.PYTHON || "python3", ["-m", "venv", "--clear", VENV]);
  run(python, [...install, "--requirement", `${PLUGIN}/requirements-dev.txt`]);
});
whenChanged(`${VENV}/plugin.stamp`, [`${PLUGIN}/src`, `${PLUGIN}/pyproject.toml`], () => {
  // setuptools would pack a deleted module that is still in here.
  fs.rmSync(path.join(root, PLUGIN, "build"), { recursive: true, force: true });
  run(python, [...install, "--force-reinstall", "--no-deps", `./${PLUGIN}`]);
});
run(python, ["-m", "ruff", "check", PLUGIN]);
run(python, ["-m", "ruff", "format", "--check", PLUGIN]);
run(python, ["-m", "mypy", "--config-file", `${PLUGIN}/pyproject.toml`, `${PLUGIN}/src`]);
run(python, ["-m", "pytest", "--quiet", PLUGIN, ...process.argv.slice(2)]);
