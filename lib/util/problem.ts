/** A refusal that the caller can act on. Its message names the cause and what to do. */
export class Problem extends Error {
  override readonly name = "Problem";

  constructor(
    readonly status: number,
    detail: string,
    /** Further members of the answer, from which a page can offer the remedy. */
    readonly members?: object,
  ) {
    super(detail);
  }
}

/** Goes by name, because the server, its workers and the launcher each bundle their own copy of the class. */
export function isProblem(error: unknown): error is Problem {
  return error instanceof Error && error.name === "Problem";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function errorCode(error: unknown): string | null {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : null;
}

export function orNotFound<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Problem(404, `There is no ${what}.`);
  return value;
}

/** Whether the input itself was refused, so that sending it again cannot help. */
export const isRefusal = (error: unknown): error is Problem => isProblem(error) && [413, 422].includes(error.status);
