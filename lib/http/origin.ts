import { Problem } from "@/lib/util/problem";

const LOOPBACK = /^(?:localhost|[\w.-]+\.localhost|127(?:\.\d{1,3}){3}|\[?::1\]?)$/i;

export function listensOnLoopback(): boolean {
  return LOOPBACK.test(process.env.HOST ?? "127.0.0.1");
}

function parseHost(header: string | null | undefined): URL | null {
  const address = `http://${header}`;
  return URL.canParse(address) ? new URL(address) : null;
}

const hostOf = (request: Request): URL | null => parseHost(request.headers.get("host"));

/** Where people reach this board, for the links in answers. */
export function originOf(request: Request): string {
  const configured = process.env.STRESSBOARD_PUBLIC_URL?.replace(/\/+$/, "");
  const scheme = request.headers.get("x-forwarded-proto") === "https" ? "https" : "http";
  return configured || `${scheme}://${hostOf(request)?.host ?? "localhost"}`;
}

/** On loopback reads are open, so a page elsewhere must not reach them by pointing its own name at 127.0.0.1. */
export function checkHost(header: string | null | undefined): void {
  const name = parseHost(header)?.hostname ?? "";
  const configured = process.env.STRESSBOARD_PUBLIC_URL;
  if (
    !listensOnLoopback() ||
    LOOPBACK.test(name) ||
    (configured && URL.canParse(configured) && new URL(configured).hostname === name)
  )
    return;
  throw new Problem(
    403,
    "This server listens on loopback and was asked for under another host name. Behind a proxy, set STRESSBOARD_PUBLIC_URL.",
  );
}

/** A cookie rides along with requests that other sites start. Those may not write. */
export function checkSameOrigin(request: Request): void {
  const [origin, site] = [request.headers.get("origin"), request.headers.get("sec-fetch-site")];
  const ours =
    origin !== null &&
    URL.canParse(origin) &&
    [hostOf(request)?.host, new URL(originOf(request)).host].includes(new URL(origin).host);
  if (site ? site !== "same-origin" : !ours)
    throw new Problem(
      403,
      "A signed-in browser may write only from this board's own pages. From a script, send Authorization: Bearer TOKEN.",
    );
}
