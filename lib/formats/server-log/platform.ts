/** Kills that only the platform reports: Kubernetes, Docker, compose and Slurm. The server gets no chance to log them. */
import type { Verdict } from "./classify";

const DIED: Verdict = { class: "initiating", fatal: true, outlastsShutdown: true };
/** Says that it died, and not of what. */
const EXITED: Verdict = { class: "symptom", fatal: true };
/** In JSON and YAML the reason follows the code. */
const SIGNALLED: Verdict = { class: "crash", fatal: true, heralds: true };
const KILLED: Verdict = { ...SIGNALLED, sign: "kill" };
const TIMED_OUT: Verdict = { class: "late", fatal: true };

const SACCT_ROW = String.raw`^\s*\d[\w.+]*[ |].*[ |]`;
const SLURM_STATES = String.raw`(?:OUT_OF_ME(?:MORY|\+)|NODE_FAIL|PREEMPTED)`;

const DEATHS: [RegExp, Verdict][] = [
  [
    /(?:[Rr]eason"?[:=]\s*"?|\s\d+\/\d+\s+(?:Init:)?|^)OOMKilled\b(?!"?\s*[:=]|"[^}]*\} 0\b)|\bOOMKilled"?\s*[:=]\s*true/,
    DIED,
  ],
  [/(?:Warning\s+|[Rr]eason"?:\s*"?)(?:OOMKilling|SystemOOM)\b|(?:^| )container oom /, DIED],
  [/[Rr]eason"?:\s+"?Evicted\b|"reason":"Evicted"|\s(?:Warning|\d+\/\d+)\s+Evicted\s/, DIED],
  [/\s(?:Normal|Warning)\s+Preempted\s|[Rr]eason"?:\s*"?(?:Preempt(?:ed|ing|ionByScheduler)|NodeLost)\b/, DIED],
  [/failed liveness probe, will be restarted|\bCrashLoopBackOff\b|Back-off restarting failed container/, EXITED],
  [/^\S+ +(?:\S+ +)?0\/\d+ +Error +\d/, EXITED],
  [/Warning\s+DeadlineExceeded\s|[Rr]eason"?:\s*"?DeadlineExceeded\b/, TIMED_OUT],
  [new RegExp(`(?:JobState=|^State: |${SACCT_ROW})${SLURM_STATES}`), DIED],
  [new RegExp(`(?:JobState=|^State: |${SACCT_ROW})TIMEOUT(?:[ |]|$)`), TIMED_OUT],
];

const CONTAINER_EXIT = [
  /^[\w.-]+[-_]\d+ exited with code (\d+)|^[\w.-]+ exited with code (1[2-5]\d)\b/,
  /[\s"](?:Exited|Restarting) \((\d+)\) (?:\d+ (?:second|minute|hour)|About|Less)/,
  /(?:^| )container die .*\bexitCode=(\d+)/,
];
/** A list of a namespace's pods or of a host's containers has others than the server's. */
const BYSTANDER = /^(?:\S+ +)?\S*(?:fluent|promtail|prometheus|grafana|exporter|otel)/;
const STATUS_EXIT = /^\s*Exit Code:\s+(\d+)|\b[Ee]xitCode"?:\s*(\d+)/g;
const STATUS_HEADING = /\b(Last State|lastState|State|state)"?:/g;
const CONTAINERS_HEADING = /(Init |init)?[Cc]ontainer(?:s|Statuses)"?:/g;

const LONGEST_ROW = 300;
const SIGINT = 130;
const SIGKILL = 137;
const SIGTERM = 143;

export const PLATFORM_WORDS = [
  "OOMKill|SystemOOM|container oom|Evicted|Preempt|NodeLost|liveness probe|CrashLoop|Back-off restarting|DeadlineExceeded| Error ",
  "OUT_OF_ME|NODE_FAIL|PREEMPTED|TIMEOUT|exited with code|Exited (|Restarting (|container die|Exit Code:|xitCode",
].flatMap((row) => row.split("|"));

const MENTION = new RegExp(PLATFORM_WORDS.map((word) => word.replace("(", "\\(")).join("|"));

export interface PlatformKill {
  verdict: Verdict;
  message: string;
}

function exitVerdict(code: number): Verdict | null {
  if ([0, SIGINT, SIGTERM].includes(code)) return null;
  return code === SIGKILL ? KILLED : code > 128 ? SIGNALLED : EXITED;
}

/** An exit code counts in a container's status, and not where a script prints that of any command. */
function statusExit(body: string, above: () => string): PlatformKill | null {
  for (const match of body.matchAll(STATUS_EXIT)) {
    const before = `${above().slice(-600)}${body.slice(0, match.index)}`.slice(-600);
    if (!/[Tt]erminated"?:?\s*\{?\s|"terminated":\{|"OOMKilled"/.test(before)) continue;
    const code = Number(match[1] ?? match[2]);
    // A container that was started again did not end at teardown, whatever stopped it.
    const restarted = /^last/i.test([...before.matchAll(STATUS_HEADING)].at(-1)?.[1] ?? "");
    // An init container is tried again until it succeeds, and only then does the server start.
    if (restarted && [...before.matchAll(CONTAINERS_HEADING)].at(-1)?.[1]) continue;
    const verdict = restarted ? (code > 128 ? SIGNALLED : EXITED) : exitVerdict(code);
    if (verdict)
      return { verdict, message: `The container exited with code ${code}${restarted ? ", and was restarted" : ""}` };
  }
  return null;
}

/** What a line says of the death of a container or a job, if anything. */
export function platformKill(body: string, above: () => string): PlatformKill | null {
  if (!MENTION.test(body) || (body.length <= LONGEST_ROW && BYSTANDER.test(body))) return null;
  const line = body.trim().replace(/\s+/g, " ").replace(/,$/, "");
  for (const [pattern, verdict] of DEATHS) {
    const match = pattern.exec(body);
    // JSON may be all on one line.
    if (match) return { verdict, message: line.length > LONGEST_ROW ? match[0].trim() : line };
  }
  const code = CONTAINER_EXIT.map((pattern) => pattern.exec(body)?.slice(1).find(Boolean)).find(Boolean);
  const verdict = code === undefined ? null : exitVerdict(Number(code));
  return verdict ? { verdict, message: line } : statusExit(body, above);
}

const STATUS_DOCUMENT =
  /\b(?:containerStatuses|involvedObject|RestartCount|deprecatedSource)"?:|"?kind"?: ?"?(?:Pod|Event)(?:List)?\b|"OOMKilled"|"ExitCode".*"Service"|"Service".*"ExitCode"|^JobID(?:Raw)?[|,]/m;

/** JSON, YAML or CSV from `kubectl get`, `docker inspect` or `sacct`, which is read like a log. */
export function isPlatformStatus(head: string): boolean {
  return STATUS_DOCUMENT.test(head);
}
