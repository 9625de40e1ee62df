/** A client that costs little, since it shares the cores with what it measures. */
import { once } from "node:events";
import http from "node:http";

export const AUTHORISED = { authorization: "Bearer bench" };

const agent = new http.Agent({ keepAlive: true, timeout: 4000 });

interface Body {
  method?: string;
  type?: string;
  content?: string;
}

export async function call(url: string, { method, type, content }: Body = {}): Promise<Buffer> {
  const headers = { ...AUTHORISED, ...(type ? { "content-type": type } : {}) };
  const request = http.request(url, { agent, method: method ?? (content === undefined ? "GET" : "POST"), headers });
  const [response] = (await once(request.end(content), "response")) as [http.IncomingMessage];
  const answer = Buffer.concat(await response.toArray());
  if ((response.statusCode ?? 500) >= 300)
    throw new Error(`${url} answered ${response.statusCode}: ${answer.toString().slice(0, 500)}`);
  return answer;
}

export async function callForJson<T>(url: string, body?: Body): Promise<T> {
  return JSON.parse((await call(url, body)).toString());
}

export function sendJson<T>(url: string, value: object): Promise<T> {
  return callForJson(url, { type: "application/json", content: JSON.stringify(value) });
}

/** Posts files and fields as curl's -F does. */
export function postResults(boardUrl: string, fields: object, files: Record<string, string>): Promise<Buffer> {
  const part = (disposition: string, content: unknown): string =>
    `--bench\r\nContent-Disposition: form-data; ${disposition}\r\n\r\n${content}\r\n`;
  const parts = [
    ...Object.entries(fields).map(([name, value]) => part(`name="${name}"`, value)),
    ...Object.entries(files).map(([name, content]) => part(`name="file"; filename="${name}"`, content)),
  ];
  const content = `${parts.join("")}--bench--\r\n`;
  return call(`${boardUrl}/api/v1/runs`, { type: "multipart/form-data; boundary=bench", content });
}
