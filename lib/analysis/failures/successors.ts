/** What became of a run's findings when its files were read again. It knows nothing of how signatures are made. */
import { failureOf } from "@/lib/domain/failures/failures";
import type { Finding } from "@/lib/domain/runs/run";

const textOf = ({ message, traceback }: Finding): string => `${message}\n${traceback ?? ""}`;
const atOnePlace = (a: Finding, b: Finding): boolean => a.file === b.file && a.line === b.line;

/** A reader may start a finding a line or two earlier, or take in the line that another was. */
function successorOf(finding: Finding, after: Finding[]): Finding | undefined {
  const overlaps = (other: Finding): boolean =>
    other.file === finding.file && (textOf(other).includes(finding.message) || textOf(finding).includes(other.message));
  return (
    after.find((other) => atOnePlace(finding, other)) ??
    after.find(overlaps) ??
    after.find(({ signature, message }) => signature === finding.signature || message === finding.message)
  );
}

/**
 * The signature that each of the findings `before` has now. The run's failure stays its failure though a better cause
 * is found above it. One that is gone, as under an ignore pattern, keeps its signature, and hands its bug to no other.
 */
export function signaturesNow(before: Finding[], after: Finding[]): string[] {
  return before.map((finding) => {
    const successor = successorOf(finding, after);
    const failure = successor && finding === failureOf(before) ? failureOf(after) : null;
    return (failure ?? successor ?? finding).signature;
  });
}
