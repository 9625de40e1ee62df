import type { AuditEvent } from "@/lib/domain/access";
import { isPresent, unique } from "@/lib/domain/collections";
import type { List, PageQuery } from "@/lib/domain/queries";
import type { Board } from "@/lib/domain/views";
import { listAudit } from "@/lib/store/audit";
import { hardwareOfCases } from "@/lib/store/cases";
import { ping } from "@/lib/store/db";
import { lastStartOf } from "@/lib/store/runs/charts";
import { readSettings } from "@/lib/store/settings";

export async function health(): Promise<{ status: "ok" }> {
  await ping();
  return { status: "ok" };
}

export const auditTrail: (query: PageQuery & { subject?: string }) => Promise<List<AuditEvent>> = listAudit;

export async function describeBoard(): Promise<Board> {
  const [seen, settings] = [await hardwareOfCases(), await readSettings()];
  return {
    empty: seen.length === 0,
    lastRunAt: await lastStartOf({}),
    hardware: unique([...settings.hardware.map(({ name }) => name), ...seen.filter(isPresent)]),
  };
}
