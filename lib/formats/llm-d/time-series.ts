/** A block at the depth of `results.observability`, or of `results.request_performance.time_series`. */
const SERIES = /^( {2}| {4})(?:observability|time_series):[ \t]*\r?\n(?:(?:\1[ -].*|[ \t]*)\r?\n)*/gm;

/** The servers' metrics over time can run to megabytes, which is past the limit for YAML, and they are not read. */
export function withoutTimeSeries(yaml: string): string {
  return yaml.replace(SERIES, "");
}
