import type { Run } from "@/lib/domain/runs/run";

export const EXIT = { pass: 0, fail: 1, noEvidence: 2, notDelivered: 3 } as const;

export const EXIT_HELP = `
Exit status:
  0  pass, or no checks
  1  fail
  2  invalid or incomplete
  3  not delivered, or wrong usage`;

/** A failure outranks missing evidence, as it does in a verdict. */
export function exitStatusOf(
  runs: (Pick<Run, "verdict"> & Partial<Pick<Run, "regressions">>)[],
  failOnRegression: boolean,
): number {
  if (runs.some(({ verdict, regressions }) => verdict === "fail" || (failOnRegression && regressions?.length)))
    return EXIT.fail;
  return runs.some(({ verdict }) => verdict === "invalid") ? EXIT.noEvidence : EXIT.pass;
}
