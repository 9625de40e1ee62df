import { STATUS_CODES } from "node:http";

export const PROBLEM_TYPE = "application/problem+json";

/** RFC 9457. */
export function problemBody(status: number, detail: string, members?: object): string {
  return JSON.stringify({ type: "about:blank", title: STATUS_CODES[status], status, detail, ...members });
}
