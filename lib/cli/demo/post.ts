import { DAY_MS, formatDate } from "@/lib/util/display";
import { sha256 } from "@/lib/util/ids";

/** One post to the board: files by path, and fields. */
export interface Post {
  files: Record<string, string>;
  fields: Record<string, string | number>;
}

export const NIGHTS = 60;

export interface Night {
  /** From 0, the oldest, to NIGHTS − 1. */
  index: number;
  /** Epoch milliseconds. */
  startedAt: number;
  fields: { build: string; commit: string; image: string; framework: string; "label.data": string };
}

/** The nights on which each image was first used. */
const IMAGES: [number, string][] = [
  [57, "1.3.0rc4"],
  [36, "1.3.0rc3"],
  [22, "1.3.0rc2"],
  [20, "1.3.0rc1"],
  [0, "1.2.0"],
];

/** The last night is the one before `today`, so that no run lies in the future. */
export function nightOf(index: number, today: number): Night {
  const startedAt = today - (NIGHTS - index) * DAY_MS + 2 * 3_600_000;
  const image = `synthetic/tensorrt-llm:${IMAGES.find(([from]) => index >= from)?.[1]}`;
  return {
    index,
    startedAt,
    fields: {
      build: `nightly-${formatDate(startedAt)}`,
      commit: sha256(`night ${index}`).slice(0, 12),
      image,
      framework: "trtllm",
      "label.data": "synthetic",
    },
  };
}

/** Sends the demo through the board's own API, as CI would. */
export class DemoClient {
  constructor(
    private readonly url: string,
    private readonly token: string,
  ) {}

  /** A string is sent as plain text, and anything else but a form as JSON. */
  async send<T>(method: string, route: string, body?: unknown): Promise<T> {
    const payload =
      body === undefined || body instanceof FormData || typeof body === "string" ? body : JSON.stringify(body);
    const response = await fetch(`${this.url}/api/v1${route}`, {
      method,
      body: payload,
      headers: { authorization: `Bearer ${this.token}` },
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`The demo's ${method} ${route} was refused: ${text}`);
    return text && JSON.parse(text);
  }

  async post({ files, fields }: Post): Promise<void> {
    const form = new FormData();
    for (const [name, value] of Object.entries(fields)) form.append(name, String(value));
    for (const [path, content] of Object.entries(files)) form.append("file", new Blob([content]), path);
    await this.send("POST", "/runs", form);
  }
}
