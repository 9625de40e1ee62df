/** LoadGen names neither the model nor the system, but a submission's paths do. */
import { uniq } from "es-toolkit";
import type { Fields } from "@/lib/domain/runs/fields";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { known } from "@/lib/util/collections";

export const TOOL = "mlperf";

const SCENARIO = /^(?:offline|server|interactive|single-?stream|multi-?stream)$/i;
const DIVISION = /^(?:closed|open|network)$/;
/** Folders above the systems. */
const SECTION = /^(?:results|compliance|measurements|logs|valid_results|test_results)$/;
/** A server's own model number, such as XE9680, has the shape of a GPU's name, so only GPUs' own series are taken. */
const GPU =
  /(?:^|[-_ ]|\dx)(G[BH]\d{2,3}|[ABHV][1-8]00|H20|A[134]0|L4(?:0S?)?|T4|MI\d{3}[AX]?)(?=$|[-_ ]|x\d|SXM|NVL|PCIe)/i;
const FORM = /^(?:[-_ ]?(?:SXM\d?|PCIe|NVL(?!\d)|\d+GB))*/i;

export interface Place {
  division?: string;
  submitter?: string;
  system?: string;
  model?: string;
  /** LoadGen runs Interactive as Server with tighter limits, so only the folder tells them apart. */
  scenario?: string;
}

/** `closed/SUBMITTER/results/SYSTEM/MODEL/SCENARIO/performance/run_1/`, from wherever the upload begins. */
export function placeOf(path: string): Place {
  const folders = path.split("/").slice(0, -1);
  const at = folders.findLastIndex((name) => SCENARIO.test(name));
  if (at < 0) return {};
  const above = folders.slice(0, at).reverse();
  const section = above.findIndex((name) => SECTION.test(name));
  // Outside that layout, the folders above a scenario may be named for anything.
  const laidOut = /^(?:performance|accuracy)$/.test(folders[at + 1] ?? "");
  const [model, system] = laidOut ? above.slice(0, section < 0 ? 2 : section) : [];
  const submitted = section === 2 && DIVISION.test(above[4] ?? "");
  return { scenario: folders[at], model, system, ...(submitted ? { submitter: above[3], division: above[4] } : {}) };
}

/** Audit tests and the ranging pass of a power measurement run LoadGen too, and are no results. */
export function isAudit(path: string): boolean {
  return /(?:^|\/)(?:TEST\d\d(?:-[AB])?|ranging)\//.test(path);
}

/** A system with two kinds of GPU is neither's. */
export function mixedGpus(text: string): string | undefined {
  const chips = uniq([...text.matchAll(new RegExp(GPU, "gi"))].map(([, chip = ""]) => chip.toUpperCase()));
  return chips.length > 1 ? chips.sort().join(" + ") : undefined;
}

/** `XE9680_H100_SXM_80GBx8_TRT`, `8xMI300X_2xEPYC`. */
function acceleratorsOf(system: string): Fields {
  const found = GPU.exec(system);
  if (!found?.[1] || mixedGpus(system)) return plausibleFields({ hardware: mixedGpus(system) });
  const end = found.index + found[0].length;
  const form = FORM.exec(system.slice(end))?.[0] ?? "";
  const before = /(?:^|[-_ ])(\d+)x$/.exec(system.slice(0, end - found[1].length));
  const after = /^(?:_aarch64)?[-_]?x(\d+)(?:$|[-_])/.exec(system.slice(end + form.length));
  // A count beside a number of nodes may be of each node or of all.
  const oneNode = !/node|cluster|(?:^|[-_])\d+N(?:$|[-_])/i.test(system) && !(before && after);
  return plausibleFields({
    hardware: found[1] + form.replace(/^(?=[a-z])/i, "-"),
    gpus: oneNode ? Number((after ?? before)?.[1]) : undefined,
  });
}

/** Systems with the same GPUs differ in their hosts and software, so each is a case of its own. */
export function fieldsOfPlace({ division, submitter, system, model }: Place, scenario: string): Fields {
  return {
    ...acceleratorsOf(system ?? ""),
    ...plausibleFields({
      model,
      variant: [scenario.toLowerCase(), division === "closed" ? "" : division, submitter, system]
        .filter(Boolean)
        .join("-"),
      labels: known({ scenario, division, submitter, system }),
    }),
  };
}
