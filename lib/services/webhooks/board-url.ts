import { hostname } from "node:os";

/** For links in messages, which are made with no request to take an address from. */
export function boardUrl(path: string): string {
  const configured = process.env.STRESSBOARD_PUBLIC_URL?.replace(/\/+$/, "");
  const listening = process.env.HOST ?? "127.0.0.1";
  const host = listening === "0.0.0.0" || listening === "::" ? hostname() : listening;
  return `${configured || `http://${host.includes(":") ? `[${host}]` : host}:${process.env.PORT ?? 3000}`}${path}`;
}
