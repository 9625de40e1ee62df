import { expect, test } from "vitest";
import { FAILED, INVALID, run, SKIPPED, SLOWER } from "./testing/compare";
import { whatIsWrong } from "./waiver-defaults";

const of = (build: string, more = {}) => run("a", { build, ...more });
const PULL_REQUEST = { branch: "fix", branchRole: "other" };

test.each([
  ["never ran", [], [], ["failed", "invalid", "missing"]],
  ["crashed", [of("2", FAILED), of("1")], [], ["failed"]],
  ["crashed, and passed a retry", [of("2"), of("2", FAILED)], [], ["failed"]],
  ["crashed a build ago", [of("2"), of("1", FAILED)], [], ["failed"]],
  ["timed out", [of("2", INVALID)], [], ["invalid"]],
  ["was skipped", [of("2", SKIPPED)], [], ["missing"]],
  ["is not in the newest build", [of("1")], [], ["missing"]],
  ["is slower than the build before", [of("2", SLOWER), of("1")], [], ["regressed"]],
  ["is slower only than a baseline", [of("2", SLOWER), of("1", SLOWER)], [[of("0")]], ["regressed"]],
  [
    "crashed, and is slower on a pull request",
    [of("2", { ...PULL_REQUEST, ...SLOWER }), of("2", FAILED)],
    [[of("0")]],
    ["failed"],
  ],
  ["crashed only on a pull request", [of("3", { ...PULL_REQUEST, ...FAILED }), of("2")], [], ["failed"]],
  ["shows nothing wrong", [of("2")], [], ["regressed", "invalid", "missing", "incomparable"]],
])("a waiver of a case that %s", (_name, runs, baselines, kinds) => {
  expect(whatIsWrong({ runs, baselines, newestBuild: "2" })).toEqual(kinds);
});
