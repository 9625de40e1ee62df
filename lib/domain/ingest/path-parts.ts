/** What a run's path says that its fields do not. Runs that differ in it are not repeats of one another. */
import { escapeRegExp, uniq } from "es-toolkit";
import { normaliseHardware } from "@/lib/domain/runs/names";
import type { CaseFields } from "@/lib/domain/runs/run";
import { readName, withoutExtension, words } from "./path-names";

const REPEAT = "run|rerun|trial|rep|repeat|repetition|iter|iteration|attempt|round|try|retry|seed";
const DATE = String.raw`20\d\d~[01]\d~[0-3]\d(?:[-_T ]?[0-2]\d[-_:.]?[0-5]\d(?:[-_:.]?[0-5]\d(?:[.,]\d+)?)?Z?)?`;
/** A repeat's number, a stage of a sweep, a time, or an id that a tool or CI made up. */
const INCIDENTAL = words(
  [
    String.raw`(?:${REPEAT}|stage|job|slurm)~\d+`,
    DATE,
    String.raw`1[6-9]\d{8}(?:\d{3}|\.\d+)?`,
    String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`,
    String.raw`(?:parallel|rate)_[\d.]+_number_\d+`,
    "infqps|(?:request~)?rate~inf|(?:multi-)?openai-(?:chat|completions)|profile_runs",
  ].join("|"),
);
const LOAD = words(String.raw`(c|u|users|rate|r)~(\d+(?:\.\d+)?)|(\d+)(?:c|~(?:users|conc|concurrent|concurrency))`);
const SAYS_NOTHING = /^(?:results?|outputs?|out|artifacts?|bench(?:marks?)?|summary|reports?|runs?|data|logs?)$/i;

export const saysNothing = (word: string): boolean => SAYS_NOTHING.test(word);

export const namesRepeat = (key: string): boolean => new RegExp(`^(?:${REPEAT})$`, "i").test(key);

const tidy = (name: string): string => name.replace(/([-_ ])[-_ ]+/g, "$1").replace(/^[-_ .]+|[-_ .]+$/g, "");

function isSaidBy(run: CaseFields, [name, value]: [string, unknown]): boolean {
  const layout = (run.topology ?? "").toLowerCase();
  if (name === "workers" || name === "layout") return layout === value;
  if (name === "installed") return run.gpus === value;
  if (name === "hardware") return normaliseHardware(String(value)) === run.hardware;
  if (name in run) return String(Reflect.get(run, name)).toLowerCase() === String(value);
  const size = new RegExp(`(?:^|-)${name}(\\d+)`).exec(layout)?.[1];
  return layout !== "" && Number(size ?? 1) === value;
}

/** Each part of a path, less whatever names one of the run's fields or only counts its repeats. Empty parts are left out. */
export function pathPartsOf(path: string, run: CaseFields): string[] {
  // LLMPerf writes `gpt-4.1` as `gpt-4-1`, and then its lengths with no word for them.
  const model = run.model?.split(/[-_.]/).map(escapeRegExp).join("[-_. ]?");
  const lengths = run.isl && run.osl && `${run.isl}[-_x]${run.osl}`;
  const own = [model, lengths].flatMap((source) => (source ? words(source) : []));
  const isLoad = (number: string, word = "rate"): boolean =>
    (/^r/i.test(word) && run.requestRate === Number(number)) ||
    (!/^r$/i.test(word) && run.concurrency === Number(number));
  let namesLoad = false;
  const parts = withoutExtension(path)
    .split("/")
    .map((name) => {
      const rest = readName(
        [...own, INCIDENTAL].reduce((left, pattern) => left.replace(pattern, "_"), name),
        (said) => {
          const isSaid = Object.entries(said).every((each) => isSaidBy(run, each));
          namesLoad ||= isSaid && (said.concurrency ?? said.requestRate) !== undefined;
          return isSaid;
        },
      );
      const withoutLoad = rest.replace(LOAD, (whole, word = "c", after, before) =>
        isLoad(after ?? before, word) ? "_" : whole,
      );
      namesLoad ||= withoutLoad !== rest;
      return tidy(withoutLoad);
    })
    .filter(Boolean);
  // In `8/c8` and `8/8`, the first 8 is something else that happens to equal the load.
  const bareLoad = namesLoad ? -1 : parts.findLastIndex((part) => isLoad(part));
  return parts.filter((_, at) => at !== bareLoad);
}

/** The parts as a name for people to read. */
export function nameOfParts(parts: string[]): string | undefined {
  const telling = uniq(parts).filter((part) => !saysNothing(part));
  return telling.join("/").slice(-200) || undefined;
}
