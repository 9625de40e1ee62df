import { describe, expect, test } from "vitest";
import { readTestList } from "@/lib/formats/test-list/list";
import { compared, exemption, FAILED, INVALID, run, SKIPPED, testOf, waiver } from "./testing/compare";

const B = testOf("b");
const B200 = { hardware: "B200" };
const when = (condition: string) => `list:\n- condition: ${condition}\n  tests:\n  - ${B}\n`;
const EIGHT_GPUS = when("{ ranges: { system_gpu_count: { gte: 8 } } }");

/** Test `a` runs steadily on GB300 throughout. */
function covered(list: string, head: object[], { hardware = [], base = [], ...more } = {}) {
  const plan = { name: "plan", revision: 1, hardware, entries: readTestList(list), left: [] };
  const of = (sides: object[]) => [run("a"), ...sides.map((fields) => run("b", fields))];
  const comparison = compared(of(base), of(head), { plan, ...more });
  const states = comparison.coverage.tests.map((row) => `${row.state} on ${row.hardware ?? "any"}`);
  return { ...comparison, states };
}

describe("a planned test", () => {
  test.each([
    ["ran on any hardware", B, [B200], {}, ["ran on any"], "pass"],
    ["never ran", B, [], {}, ["missing on any"], "incomplete"],
    ["was skipped", B, [SKIPPED], {}, ["skipped on any"], "incomplete"],
    ["is invalid", B, [INVALID], {}, ["missing on any"], "incomplete"],
    ["is cut down", B, [{ size: 8 }], { base: [{}] }, ["missing on any"], "incomplete"],
    ["is under its registered size", B, [{ cutDown: "It ran 8." }], {}, ["missing on any"], "incomplete"],
    ["is smaller only than a failed run", B, [{}], { base: [{}, { ...FAILED, size: 9000 }] }, ["ran on any"], "pass"],
    ["was invalid, then skipped", B, [INVALID, SKIPPED], {}, ["missing on any"], "incomplete"],
    [
      "is for one of the plan's platforms",
      `full:DGX_B200/${B}`,
      [],
      { hardware: ["GB300", "B200"] },
      ["missing on B200"],
      "incomplete",
    ],
    [
      "is for a platform that the plan is not",
      `full:DGX_B200/${B}`,
      [],
      { hardware: ["GB300"] },
      ["not-applicable on B200"],
      "pass",
    ],
    [
      "is for a capability of the plan's",
      `full:sm100/${B}`,
      [],
      { hardware: ["B200"] },
      ["missing on B200"],
      "incomplete",
    ],
    [
      "is for a capability, on hardware that has none set",
      `full:sm100/${B}`,
      [],
      { hardware: ["X900"] },
      ["missing on X900"],
      "incomplete",
    ],
    ["is for this capability and another", `full:sm90/${B}\nfull:sm103/${B}`, [{}], {}, ["ran on GB300"], "pass"],
    ["is for anywhere and another capability", `full:sm90/${B}\n${B}`, [], {}, ["missing on any"], "incomplete"],
    [
      "is marked SKIP only where it needs more GPUs",
      `${when("{ ranges: { system_gpu_count: { gte: 8 } } }").replace(B, `${B} SKIP`)}- tests:\n  - ${B}`,
      [],
      {},
      ["missing on any"],
      "incomplete",
    ],
    ["ran and failed", B, [FAILED], { base: [{}] }, ["ran on any"], "fail"],
    ["is named by its file", "suite/test_load.py", [], {}, ["ran on any"], "pass"],
    ["ran under a stage's prefix", B, [{ test: `DGX_B200-4_GPUs-1/${B}` }], {}, ["ran on any"], "pass"],
    ["ran on one of two", B, [{}], { hardware: ["GB300", "B200"] }, ["missing on B200", "ran on GB300"], "incomplete"],
    ["ran off its platform", `full:DGX_B200/${B}`, [{}], {}, ["missing on B200"], "incomplete"],
    ["is for a capability in play", `full:sm103/${B}`, [], {}, ["missing on GB300"], "incomplete"],
    ["is for another capability", `full:sm90/${B}`, [], {}, ["not-applicable on any"], "pass"],
    ["is marked SKIP", `${B} SKIP (bug)`, [SKIPPED], {}, ["waived on any"], "pass"],
    [
      "is marked SKIP elsewhere",
      `${B}\nfull:B200/${B} SKIP`,
      [],
      {},
      ["missing on any", "waived on B200"],
      "incomplete",
    ],
    ["is marked XFAIL", `${B} XFAIL`, [], {}, ["missing on any"], "incomplete"],
    ["is waived", B, [], { waivers: [waiver({ test: B })] }, ["waived on any"], "pass"],
    [
      "is waived on other hardware",
      B,
      [],
      { waivers: [waiver({ test: B, ...B200 })] },
      ["missing on any"],
      "incomplete",
    ],
    [
      "is waived by its case",
      B,
      [],
      { base: [{}], waivers: [waiver({ caseId: "b@GB300" })] },
      ["waived on any"],
      "pass",
    ],
    ["is retired", B, [], { exemptions: [exemption({ test: B })] }, ["not-applicable on any"], "pass"],
    [
      "is retired by its case",
      B,
      [],
      { base: [{}], exemptions: [exemption({ caseId: "b@GB300" })] },
      ["not-applicable on any"],
      "pass",
    ],
    ["needs more GPUs than a node has", EIGHT_GPUS, [SKIPPED], {}, ["not-applicable on any"], "pass"],
    [
      "needs them, and another node has them",
      EIGHT_GPUS,
      [SKIPPED],
      { hardware: ["GB300", "B200"] },
      ["missing on B200", "not-applicable on GB300"],
      "incomplete",
    ],
    [
      "needs them, on a GPU that Settings lacks",
      EIGHT_GPUS,
      [],
      { hardware: ["X900"] },
      ["missing on X900"],
      "incomplete",
    ],
    ["needs them, but ran there in the base", EIGHT_GPUS, [], { base: [{}] }, ["not-applicable on any"], "incomplete"],
    [
      "needs fewer GPUs",
      when("{ ranges: { system_gpu_count: { gte: 1, lte: 1 } } }"),
      [],
      {},
      ["missing on any"],
      "incomplete",
    ],
    [
      "needs more memory",
      when("{ ranges: { gpu_memory: { gt: 200000 } } }"),
      [],
      { hardware: ["GB300", "H200"] },
      ["missing on GB300", "not-applicable on H200"],
      "incomplete",
    ],
    [
      "needs FP4",
      when("{ terms: { supports_fp4: true } }"),
      [],
      { hardware: ["H200"] },
      ["not-applicable on H200"],
      "pass",
    ],
    ["has an unknown term", when("{ terms: { stage: post_merge } }"), [], {}, ["missing on any"], "incomplete"],
    ["is for this GPU", when("{ wildcards: { gpu: ['*gb300*'] } }"), [], {}, ["missing on GB300"], "incomplete"],
    ["is for another GPU", when("{ wildcards: { gpu: ['*h100*'] } }"), [], {}, ["not-applicable on any"], "pass"],
    ["is also in a block that applies", `${EIGHT_GPUS}- tests:\n  - ${B}`, [], {}, ["missing on any"], "incomplete"],
  ])("%s", (_name, list, head, more, states, verdict) => {
    expect(covered(list, head, more)).toMatchObject({ states, verdict });
  });

  test("that a job selected is owed with no plan, on that job's hardware", () => {
    const owed = (hardware: string | null) =>
      compared([run("a")], [run("a"), run("b")], { planned: { tests: [{ test: B, hardware }], emptySelections: [] } });
    expect(owed("DGX_B200")).toMatchObject({ verdict: "incomplete", coverage: { plan: null, counts: { missing: 1 } } });
    expect([owed("NVIDIA GB300").verdict, owed(null).verdict]).toEqual(["pass", "pass"]);
    expect(compared([run("a")], [run("a")]).coverage).toBeNull();
  });

  test.each([
    ["ran", [{}], ["GB300"], ["ran on GB300"], 0],
    ["never ran", [], ["GB300"], ["missing on GB300"], 1],
    ["ran on one of two", [{}], ["GB300", "B200"], ["missing on B200", "ran on GB300"], 1],
    ["ran only elsewhere", [{}], ["B200"], ["missing on B200", "ran on any"], 1],
  ])("is counted once when a plan and a job both ask for it: %s", (_name, head, places, states, missing) => {
    const planned = { tests: places.map((hardware) => ({ test: B, hardware })), emptySelections: [] };
    expect(covered(B, head, { planned })).toMatchObject({ states, counts: { missing } });
  });

  test("is still owed when no hardware is known at all", () => {
    const plan = {
      name: "plan",
      revision: 2,
      hardware: [],
      entries: readTestList(`full:sm90/${B}`),
      left: [testOf("c")],
    };
    const nowhere = () => [run("a", { hardware: null, hardwareAsTyped: null })];
    expect(compared(nowhere(), nowhere(), { plan })).toMatchObject({
      verdict: "incomplete",
      notes: ["1 test left the plan in its latest revision"],
      coverage: { plan: { name: "plan", revision: 2 } },
    });
  });

  test("that failed once shows that run", () => {
    const row = (head: object[]) => covered(B, head, { base: [{}] }).coverage.tests[0];
    expect(row([{ ...FAILED, id: "failed" }, {}])).toMatchObject({
      runId: "failed",
      reason: "It failed: CUDA out of memory",
    });
    expect(row([{}]).reason).toBeNull();
  });

  test("is not accounted for, retired or waived by a case on other hardware", () => {
    const more = { base: [B200], hardware: ["GB300"] };
    const waivers = [waiver({ caseId: "b@B200" })];
    expect(covered(B, [], { ...more, waivers })).toMatchObject({ verdict: "incomplete", states: ["missing on GB300"] });
    expect(covered(B, [], { ...more, exemptions: [exemption({ caseId: "b@B200" })] }).verdict).toBe("incomplete");
    expect(covered(B, [], { base: [B200, {}], waivers }).states).toEqual(["missing on any"]);
    const skippedThere = `${B}\nfull:B200/${B} SKIP`;
    expect(covered(skippedThere, [], { base: [B200], waivers }).verdict).toBe("incomplete");
  });

  test("an accepted skip blocks nothing on its hardware, and is still owed elsewhere", () => {
    const exemptions = [exemption({ kind: "not-applicable", test: B, hardware: "GB300" })];
    expect(covered(B, [SKIPPED], { exemptions })).toMatchObject({
      verdict: "pass",
      excused: [{ why: "not-applicable", reason: expect.stringMatching(/^Accepted as not applicable by qa/) }],
      notes: [],
    });
    expect(covered(B, [SKIPPED], { exemptions, hardware: ["GB300", "B200"] }).verdict).toBe("incomplete");
  });

  test("that the base also has is missing once, and one that never ran has no case", () => {
    expect(covered(B, [], { base: [{}] }).cases.filter(({ test }) => test === B)).toMatchObject([
      { caseId: "b@GB300" },
    ]);
    expect(covered(B, []).cases[0]).toMatchObject({ status: "missing", test: B, caseId: null, skipped: false });
  });

  test("whose skip shares a case with another test's pass is still missing", () => {
    expect(covered(B, [{ ...SKIPPED, caseId: "a@GB300" }])).toMatchObject({
      verdict: "incomplete",
      states: ["skipped on any"],
    });
  });

  test("stays in a narrowed comparison unless it is known not to belong there", () => {
    const narrowed = (narrowing: object, more = {}) => covered(B, [], { narrowing, ...more }).verdict;
    expect(narrowed({ model: "a" })).toBe("incomplete");
    expect(narrowed({ model: "a" }, { lastSeen: [run("b")] })).toBe("pass");
    expect(narrowed({ model: "a" }, { lastSeen: [run("b"), run("b", { model: "a" })] })).toBe("incomplete");
    expect(narrowed({ kind: "perf" })).toBe("incomplete");
    expect(narrowed({ hardware: "gb300" })).toBe("incomplete");
    expect(narrowed({ hardware: "gb300" }, { hardware: ["B200"] })).toBe("pass");
  });
});
