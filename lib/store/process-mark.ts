// Names a process so that another can later tell whether it has ended. A pid alone cannot: pids are used again, and
// every container has its own.
import fs from "node:fs";
import os from "node:os";
import { sha256 } from "@/lib/util/ids";
import { errorCode } from "@/lib/util/problem";

const HAS_PROC = fs.existsSync("/proc/self/stat");
const MARK = /([0-9a-f]{12})-(\d+)-(\d+)/;

/** The same for processes that see the same pids. */
function place(): string {
  const linux = HAS_PROC
    ? [fs.readFileSync("/proc/sys/kernel/random/boot_id"), fs.readlinkSync("/proc/self/ns/pid")]
    : [];
  return sha256([os.hostname(), ...linux].join()).slice(0, 12);
}

const HERE = place();

/** When it started, in the kernel's ticks, or 0 where that is not known. Null if it is not running. */
function startOf(pid: number): number | null {
  try {
    if (!HAS_PROC) return process.kill(pid, 0) && 0;
    const stat = fs.readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? null : Number(fields[19]);
  } catch (error) {
    if (errorCode(error) === "EPERM") return 0;
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ESRCH") return null;
    throw error;
  }
}

export function markOf(pid: number): string {
  return `${HERE}-${pid}-${startOf(pid) ?? 0}`;
}

/** Of the process whose mark is in this name. It is unknown from another machine or container, or after a reboot. */
export function stateOf(name: string): "running" | "ended" | "unknown" {
  const [, where, pid, start] = MARK.exec(name) ?? [];
  if (where !== HERE) return "unknown";
  const now = startOf(Number(pid));
  if (now !== Number(start)) return "ended";
  return HAS_PROC ? "running" : "unknown";
}
