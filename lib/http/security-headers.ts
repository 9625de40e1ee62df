import { randomBytes } from "node:crypto";

const NEVER = "frame-ancestors 'none'; base-uri 'none'";

/** Charts set styles inline, and are exported as images through data: and blob: addresses. */
function pagePolicy(): string {
  const nonce = randomBytes(16).toString("base64");
  return `default-src 'self'; script-src 'self' 'nonce-${nonce}'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; object-src 'none'; form-action 'self'; ${NEVER}`;
}

/** A page may run only the board's own scripts. Any other answer may do nothing at all in a browser. */
export function securityHeaders(isPage: boolean): Record<"content-security-policy" | (string & {}), string> {
  return {
    "content-security-policy": isPage ? pagePolicy() : `default-src 'none'; ${NEVER}`,
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
  };
}
