import { expect, test } from "vitest";
import { overviewHeadline } from "./headline";

const overview = (counts) => ({
  latest: [{ hardware: "B200", counts: { pass: 0, fail: 0, invalid: 0, unjudged: 0, ...counts } }],
  attention: [],
  earlier: [],
  gaps: [],
  unresolved: 0,
});

test.each([
  [{ pass: 3 }, 0, "All 3 runs in the latest builds passed"],
  [{ pass: 2, unjudged: 1 }, 0, "2 of 3 runs in the latest builds passed, and 1 had no checks"],
  [{ pass: 2, invalid: 1 }, 0, "1 of 3 runs in the latest builds is invalid, on B200"],
  [{ fail: 2, invalid: 1 }, 4, "2 of 3 runs in the latest builds failed and 1 is invalid, on B200"],
  [{ pass: 3 }, 2, "2 regressions are open"],
])("%o with %i open regressions", (counts, open, answer) => {
  expect(overviewHeadline(overview(counts), open, 0).answer).toBe(answer);
});

test.each([
  [{ gaps: [{ build: "rc2", hardware: "H200", planned: 0 }] }, "Build rc2 selected no tests on H200"],
  [{ gaps: [{ build: "rc2", hardware: null, planned: 12 }] }, "Build rc2 has no results yet"],
  [{ earlier: Array(100), unresolved: 130 }, "130 failures are unresolved in all"],
])("passing runs do not head a board that has %o", (more, answer) => {
  expect(overviewHeadline({ ...overview({ pass: 3 }), ...more }, 0, 0).answer).toBe(answer);
});
