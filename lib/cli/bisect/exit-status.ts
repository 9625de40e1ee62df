/** As `git bisect run` reads them. Anything up to 127 would be a verdict, so trouble takes a status above that. */
export const BISECT_EXIT = { good: 0, bad: 1, skip: 125, abort: 128 } as const;

export const BISECT_HELP = `
With no path it prints the next commit to test, and nothing once none is left.
With one, it posts the results and holds them against the good and the bad level.
They narrow the regression, and join no history.

Example:
  git bisect start --first-parent BAD GOOD
  git bisect run sh -c 'rm -rf results; ./benchmark results; stressboard bisect 1.3.0rc2 results'

Exit status:
  0    good
  1    bad
  125  skip: no results, a failed run, or a value near neither level
  128  trouble, such as a board that is down. It stops git bisect run`;
