/** What it takes to run a configuration again, from what one of its runs recorded. Nothing is made up. */
import { uniqBy } from "es-toolkit";
import { stringify } from "yaml";
import type { RecordedCommand, Reproduction } from "@/lib/domain/explore/reproduction";
import type { SettingsMap } from "@/lib/domain/runs/fields";
import type { Run } from "@/lib/domain/runs/run";
import { groupBy } from "@/lib/util/collections";

type Nested = Map<string, unknown>;

/** A list was stored as its JSON, null as the word, and whatever a form sent as text. */
function asWritten(value: SettingsMap[string]): unknown {
  if (typeof value !== "string" || !/^(?:\[.*\]|null|true|false|-?(?:0|[1-9]\d{0,14})(?:\.\d+)?)$/s.test(value))
    return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** Dotted keys are nested again, unless a key is also the start of another. */
export function settingsAsYaml(profile: SettingsMap): string | null {
  const top: Nested = new Map();
  for (const key of Object.keys(profile).sort()) {
    const steps = key.split(".");
    let inside = top;
    while (steps.length > 1) {
      const [step = ""] = steps;
      const next = inside.get(step) ?? (inside.has(step) ? null : new Map());
      if (!(next instanceof Map)) break;
      inside.set(step, next);
      inside = next;
      steps.shift();
    }
    inside.set(steps.join("."), asWritten(profile[key] ?? ""));
  }
  return top.size > 0 ? stringify(top) : null;
}

const POSTED = /^(?:(serve|server|launch)|\w+?)??[-_]?(?:command|cmd)$/i;

function postedCommands({ labels, env }: Pick<Run, "labels" | "env">): RecordedCommand[] {
  return [...Object.entries(labels), ...Object.entries(env)].flatMap(([name, value]): RecordedCommand[] => {
    const match = POSTED.exec(name);
    return match ? [{ of: match[1] ? "server" : "load", command: String(value), file: null, line: null }] : [];
  });
}

const depthOf = ({ file }: RecordedCommand): number => file?.split("/").length ?? 0;

/**
 * Of the commands in its files, those that lie nearest its results. A file with several of one kind is a whole sweep's,
 * and does not say which was this run's.
 */
export function chooseCommands(
  run: Pick<Run, "labels" | "env" | "test">,
  found: RecordedCommand[],
): Pick<Reproduction, "commands" | "notes"> {
  const posted = postedCommands(run);
  const kinds = (["server", "load"] as const).map((of) => {
    const [given, own] = [posted, found].map((all) => all.filter((each) => each.of === of));
    if (given?.length || !own) return { commands: given ?? [], notes: [] };
    const deepest = Math.max(...own.map(depthOf));
    const files = [
      ...groupBy(
        own.filter((each) => depthOf(each) === deepest),
        ({ file }) => file,
      ),
    ].map(([file, all]) => ({
      file,
      distinct: uniqBy(all, ({ command }) => command),
    }));
    const sure = files.flatMap(({ distinct }) => (distinct.length === 1 ? distinct : []));
    // A load has one command, which its console may repeat in another spelling. Each worker has its own.
    const commands = of === "load" ? sure.slice(0, 1) : uniqBy(sure, ({ command }) => command);
    const unsure = commands.length > 0 ? [] : files;
    return {
      commands,
      notes: unsure.map(
        ({ file, distinct }) => `${file} has ${distinct.length} ${of} commands, and does not say which was this run's.`,
      ),
    };
  });
  const test: RecordedCommand[] = run.test?.includes("::")
    ? [{ of: "test", command: `pytest '${run.test.replaceAll("'", String.raw`'\''`)}'`, file: null, line: null }]
    : [];
  return { commands: [...kinds.flatMap((each) => each.commands), ...test], notes: kinds.flatMap((each) => each.notes) };
}
