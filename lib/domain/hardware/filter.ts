import { normaliseHardware } from "@/lib/domain/runs/names";

/** Whether a `hardware` filter keeps it. */
export function isHardwareAmong(hardware: string | null, given: string | null | undefined): boolean {
  return !given || given === hardware || given.split(",").some((typed) => normaliseHardware(typed) === hardware);
}
