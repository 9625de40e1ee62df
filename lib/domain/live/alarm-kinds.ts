export const ALARM_KINDS = ["fatal", "stall", "errors"] as const;
export type AlarmKind = (typeof ALARM_KINDS)[number];

export const DEFAULT_STALL_SECONDS = 30;
