import { createInterface } from "node:readline/promises";
import { createdTokenSchema, type Token, tokenSchema } from "@/lib/domain/access/tokens";
import { listOf } from "@/lib/domain/api/queries";
import { type Reparsed, reparsedSchema } from "@/lib/domain/ingest/reparse";
import { formatDate, plural } from "@/lib/util/display";
import { printable } from "@/lib/util/printable";
import { textTable } from "@/lib/util/text-table";
import { type ClientOptions, call, jsonBody } from "./client";
import { EXIT } from "./exit-status";
import { note, printJson } from "./terminal";

export async function createToken(
  name: string,
  options: ClientOptions & { role: string; expires?: string },
): Promise<void> {
  const body = jsonBody({ name, role: options.role, expiresAt: options.expires });
  const created = await call(options, { method: "POST", route: "/tokens", body, answer: createdTokenSchema });
  if (options.json) return printJson(created);
  note(`Made the ${created.role} token "${created.name}". It is shown only this once:`);
  console.log(created.token);
}

async function allTokens(options: ClientOptions): Promise<Token[]> {
  const tokens: Token[] = [];
  for (let cursor: string | null = ""; cursor !== null; ) {
    const route: string = `/tokens?cursor=${cursor}`;
    const page = await call(options, { method: "GET", route, answer: listOf(tokenSchema) });
    tokens.push(...page.items);
    cursor = page.nextCursor;
  }
  return tokens;
}

export async function listTokens(options: ClientOptions): Promise<void> {
  const tokens = await allTokens(options);
  if (options.json) return printJson(tokens);
  const rows = tokens.map(({ id, name, role, createdAt, lastUsedAt, expiresAt, revokedAt }) => [
    id,
    name,
    role,
    ...[createdAt, revokedAt, expiresAt, lastUsedAt].map((time) => (time ? formatDate(time) : "")),
  ]);
  console.log(textTable([["Id", "Name", "Role", "Made", "Revoked", "Expires", "Last used"], ...rows]).join("\n"));
}

/** A script cannot answer, so it goes on. */
async function goesOn(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return true;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  return /^y/i.test(answer.trim());
}

export async function revokeToken(id: string, options: ClientOptions): Promise<void> {
  const warning = (await allTokens(options)).find((token) => token.id === id)?.lastAdminWarning;
  if (warning) {
    note(warning);
    if (!(await goesOn("Revoke it?"))) return note("Nothing was revoked.");
  }
  const route = `/tokens/${encodeURIComponent(id)}`;
  const revoked = await call(options, { method: "DELETE", route, answer: tokenSchema });
  if (options.json) printJson(revoked);
  else console.log(printable(`Revoked the ${revoked.role} token "${revoked.name}".`));
}

export async function reparse(options: ClientOptions & { run?: string }): Promise<void> {
  const total: Omit<Reparsed, "nextCursor"> = { uploads: 0, runs: 0, changed: 0, added: 0, dropped: 0, problems: [] };
  let cursor: string | undefined;
  do {
    const body = jsonBody({ runId: options.run, cursor });
    const batch = await call(options, { method: "POST", route: "/reparse", body, answer: reparsedSchema });
    for (const count of ["uploads", "runs", "changed", "added", "dropped"] as const) total[count] += batch[count];
    total.problems.push(...batch.problems);
    cursor = batch.nextCursor ?? undefined;
    if (cursor) note(`${plural(total.uploads, "upload")} so far…`);
  } while (cursor);
  if (total.problems.length > 0) process.exitCode = EXIT.noEvidence;
  if (options.json) return printJson(total);
  for (const problem of total.problems) note(problem);
  if (total.dropped > 0)
    note(`Left as they were, since retention dropped their files: ${plural(total.dropped, "upload")}.`);
  console.log(
    `Read ${plural(total.uploads - total.dropped, "upload")} again: ${plural(total.runs, "run")}, ${total.changed} changed, ${total.added} added.`,
  );
}
