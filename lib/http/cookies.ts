import { originOf } from "./origin";

/** Ours hold only letters, digits, `_`, `-` and `.`, in both name and value. */
export function readCookie(request: Request, name: string): string | null {
  const pairs = (request.headers.get("cookie") ?? "").split(";").map((pair) => pair.trim().split("="));
  return pairs.find(([key, value = ""]) => key === name && /^[\w.-]+$/.test(value))?.[1] ?? null;
}

export interface Cookie {
  name: string;
  path?: string;
  /** Lax lets it come along when another site sends the browser here. */
  sameSite?: "Strict" | "Lax";
}

/** A header that sets it, or with no value removes it. */
export function setCookie(
  request: Request,
  { name, path = "/", sameSite = "Strict" }: Cookie,
  value = "",
  seconds = 0,
): [string, string] {
  const secure = originOf(request).startsWith("https:") ? "; Secure" : "";
  return ["set-cookie", `${name}=${value}; Path=${path}; HttpOnly; SameSite=${sameSite}; Max-Age=${seconds}${secure}`];
}
