import type { AuditEvent } from "@/lib/domain/access";
import type { List, PageQuery } from "@/lib/domain/queries";
import { listAudit } from "@/lib/store/audit";
import { ping } from "@/lib/store/db";

export async function health(): Promise<{ status: "ok" }> {
  await ping();
  return { status: "ok" };
}

export const auditTrail: (query: PageQuery & { subject?: string }) => Promise<List<AuditEvent>> = listAudit;
