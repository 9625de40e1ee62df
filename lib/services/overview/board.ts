import { uniq } from "es-toolkit";
import type { AuditEvent } from "@/lib/domain/access/tokens";
import type { List, PageQuery } from "@/lib/domain/api/queries";
import type { Board } from "@/lib/domain/overview/overview";
import { listAudit } from "@/lib/store/access/audit";
import { checkOwnFolders } from "@/lib/store/artifacts/files";
import { ping } from "@/lib/store/db";
import { lastStartOf } from "@/lib/store/overview/overview";
import { hardwareOfCases } from "@/lib/store/runs/cases";
import { readSettings } from "@/lib/store/settings/settings";
import { isPresent } from "@/lib/util/collections";

export async function health(): Promise<{ status: "ok" }> {
  await Promise.all([ping(), checkOwnFolders()]);
  return { status: "ok" };
}

export const auditTrail: (query: PageQuery & { subject?: string }) => Promise<List<AuditEvent>> = listAudit;

export async function describeBoard(): Promise<Board> {
  // Colours go by this order, so a study's hardware comes last and changes no other's.
  const seen = [...(await hardwareOfCases()), ...(await hardwareOfCases({ inStudies: true }))];
  const settings = await readSettings();
  return {
    empty: seen.length === 0,
    lastRunAt: await lastStartOf({}),
    hardware: uniq([...settings.hardware.map(({ name }) => name), ...seen.filter(isPresent)]),
  };
}
