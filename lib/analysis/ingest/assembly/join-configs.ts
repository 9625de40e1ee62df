import { maxBy, uniq } from "es-toolkit";
import { type Fields, mergeFields } from "@/lib/domain/runs/fields";
import { flattenSettings, plausibleFields } from "@/lib/domain/runs/read-fields";
import { gpusOf } from "@/lib/domain/runs/topology";
import { baseName, depthOf, folderOf } from "@/lib/util/paths";
import { listInWords } from "@/lib/util/text";

export interface SourcedConfig {
  path: string;
  config: Fields;
}

const ROLES = [
  { short: "ctx", section: "context_servers", name: /(?:^|[._-])(?:ctx|context|prefill)\d*[._-]/i },
  { short: "gen", section: "generation_servers", name: /(?:^|[._-])(?:gen|generation|decode)\d*[._-]/i },
];

/** A disaggregated job may leave a file for each kind of worker, and one for the proxy that says how many there are. */
function joinWorkerConfigs(configs: SourcedConfig[]): Fields | null {
  const isProxys = ({ config }: SourcedConfig): boolean =>
    Object.keys(config.profile ?? {}).some((key) => key.startsWith("context_servers."));
  const proxy = configs.find(isProxys)?.config ?? {};
  const workers = ROLES.flatMap((role) => {
    const own = configs.find((each) => !isProxys(each) && role.name.test(baseName(each.path)));
    return own ? [{ ...role, config: own.config }] : [];
  });
  if (workers.length === 0 || (workers.length === 1 && configs.length > 1 && !proxy.profile)) return null;
  const layouts = workers.flatMap(({ short, section, config }) => {
    const count = proxy.profile?.[`${section}.num_instances`];
    return count && config.topology ? [`${short}${count}x${config.topology}`] : [];
  });
  const topology = layouts.length === ROLES.length ? layouts.join("-") : proxy.topology;
  return mergeFields(
    plausibleFields({ topology, gpus: gpusOf(topology ?? null) }),
    ...workers.map(({ section, config }) =>
      plausibleFields({ model: config.model, profile: flattenSettings(config.profile ?? {}, `${section}.`) }),
    ),
    proxy,
  );
}

/** The settings of a run's serving configs. A deeper file knows better, and files that disagree give no size. */
export function joinConfigs(configs: SourcedConfig[]): { fields: Fields; warnings: string[] } {
  const ofWorkers = joinWorkerConfigs(configs);
  if (ofWorkers) return { fields: ofWorkers, warnings: [] };
  const depth = ({ path }: SourcedConfig): number => depthOf(folderOf(path));
  const fields = mergeFields(...configs.toSorted((a, b) => depth(b) - depth(a)).map(({ config }) => config));
  const sized = configs.filter(({ config }) => config.topology);
  const deepest = maxBy(sized, depth);
  const rivals = sized.filter((each) => deepest && depth(each) === depth(deepest));
  if (uniq(rivals.map(({ config }) => config.topology)).length < 2) return { fields, warnings: [] };
  const names = listInWords(rivals.map(({ path }) => path));
  return { fields: {}, warnings: [`${names} give different topologies, so none was used. Give topology or gpus.`] };
}
