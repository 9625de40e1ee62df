import { type Command, InvalidArgumentError, Option } from "commander";
import { z } from "zod";
import { SCALAR_FIELDS, type ScalarField, scalarShape } from "@/lib/domain/fields";
import type { FieldEntries } from "@/lib/services/ingest/posted-fields";

const MAP_FLAGS = {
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

/** A flag for each field of a post, so that a new field needs no change here. */
export function addFieldFlags(command: Command): Command {
  command.optionsGroup("Fields:");
  for (const name of SCALAR_FIELDS) {
    const type = scalarShape[name];
    const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    const value = type instanceof z.ZodBoolean ? "[true|false]" : type instanceof z.ZodNumber ? "<number>" : "<text>";
    command.addOption(new Option(`${flag} ${value}`, type.description));
  }
  for (const [name, description] of Object.entries(MAP_FLAGS))
    command.option(`--${name} <key=value>`, `${description} (repeatable)`, addPair);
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
