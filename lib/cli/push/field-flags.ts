import { type Command, InvalidArgumentError, Option } from "commander";
import { z } from "zod";
import { SCALAR_FIELDS, type ScalarField, scalarShape } from "@/lib/domain/runs/fields";
import type { FieldEntries } from "@/lib/services/ingest/posted-fields";

const MAP_FLAGS = {
  max: "the highest value of a metric that passes, such as ttft.p99=2000",
  min: "the lowest value of a metric that passes, such as user_throughput.p50=40",
  profile: "a serving setting, such as max_seq_len=49152",
  env: "a fact of the environment, such as aiperf=0.8.0",
  label: "a free tag",
};
type MapFlag = keyof typeof MAP_FLAGS;

export type FieldOptions = Partial<Record<ScalarField, string | boolean> & Record<MapFlag, FieldEntries>>;

function addPair(pair: string, earlier: FieldEntries = []): FieldEntries {
  const at = pair.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("It must be KEY=VALUE.");
  return [...earlier, [pair.slice(0, at), pair.slice(at + 1)]];
}

const DOTTED_FLAG = new RegExp(`^(--(?:${Object.keys(MAP_FLAGS).join("|")}))\\.(.+)$`, "s");

/** `--max.ttft.p99=2000` and `--max.ttft.p99 2000`, spelt as the field is, are `--max ttft.p99=2000`. */
function withoutDottedFlags(args: string[]): string[] {
  const [rest, spelt] = [[...args], [] as string[]];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === "--") return [...spelt, arg, ...rest];
    const [, flag, pair] = DOTTED_FLAG.exec(arg) ?? [];
    if (!flag || !pair) spelt.push(arg);
    else spelt.push(flag, pair.includes("=") || rest.length === 0 ? pair : `${pair}=${rest.shift()}`);
  }
  return spelt;
}

/** A flag for each field of a post, so that a new field needs no change here. */
export function addFieldFlags(command: Command, except: ScalarField[] = []): Command {
  command.optionsGroup("Fields:");
  for (const name of SCALAR_FIELDS.filter((each) => !except.includes(each))) {
    const type = scalarShape[name];
    const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    const value = type instanceof z.ZodBoolean ? "[true|false]" : type instanceof z.ZodNumber ? "<number>" : "<text>";
    command.addOption(new Option(`${flag} ${value}`, type.description));
  }
  for (const [name, description] of Object.entries(MAP_FLAGS))
    command.option(`--${name} <key=value>`, `${description} (repeatable)`, addPair);
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => parseOptions(withoutDottedFlags(args));
  return command;
}

/** A blank flag is not given, since CI expands an unset variable to nothing. */
export function fieldsGiven(options: FieldOptions): Record<string, string> {
  const scalars = SCALAR_FIELDS.map((name): [string, string] => [name, String(options[name] ?? "")]);
  const settings = (Object.keys(MAP_FLAGS) as MapFlag[]).flatMap((flag) =>
    (options[flag] ?? []).map(([key, value]): [string, string] => [`${flag}.${key}`, value]),
  );
  return Object.fromEntries([...scalars, ...settings].filter(([, value]) => value.trim() !== ""));
}
