/** A CI stage such as `DGX_H200-8_GPUs-PyTorch-Post-Merge-1/`, which reports put before an id. */
export const STAGE = /^([A-Z][A-Za-z0-9_]*)-[\w.-]+\/(?=[^[]*\.py)/;
const TESTS_ROOT = /^(?:\.\/|.*?tests\/integration\/defs\/|defs\/)/;
const UNITTEST_WRAPPER = /^test_unittests\.py::test_unittests_v2\[(.+)\]$/;

/** The id as a test list spells it, so that a report's, a plan's and a waiver's ids match. */
export function testKey(id: string): string {
  const bracket = id.includes("[") ? id.indexOf("[") : id.length;
  const bare = id.slice(0, bracket).trim().replace(STAGE, "").replace(TESTS_ROOT, "") + id.slice(bracket).trim();
  return UNITTEST_WRAPPER.exec(bare)?.[1] ?? bare;
}

/** The part of an id that a person knows it by. */
export function shortTestName(id: string): string {
  return /\[(.+)\]$/.exec(id)?.[1] ?? id.split("::").at(-1) ?? id;
}
