/** A report as YAML is many megabytes, far past what the YAML parser can take at once. So it is read in parts. */
import { describeLimit, limitOf } from "@/lib/domain/api/limits";
import { DamagedFile, type Source } from "@/lib/formats/format";
import type { ItemVisitor } from "@/lib/formats/text/large-json";
import { bareChunks } from "@/lib/formats/text/source";
import { parseYamlMap } from "@/lib/formats/text/yaml";

const KEY = /^( *)(- )?(\w+):(?: (.*))?$/;

/** One request, from the lines that PyYAML writes. A value that takes several lines is cut to its first. */
class RequestLines {
  readonly request: Record<string, unknown> = Object.create(null);
  private readonly open = [{ indent: -1, map: this.request as Record<string, unknown> | null }];

  add(indent: number, key: string, value: string | undefined): void {
    while ((this.open.at(-1)?.indent ?? -1) >= indent) this.open.pop();
    const parent = this.open.at(-1)?.map;
    if (!parent) return;
    const map = value === undefined ? Object.create(null) : null;
    parent[key] = map ?? (value === "null" ? null : value?.replace(/^['"]/, ""));
    this.open.push({ indent, map });
  }
}

class ReportLines {
  private readonly benchmarks: Record<string, unknown>[] = [];
  private rest = "";
  private benchmark = "";
  private inBenchmarks = false;
  private inRequests = false;
  private list = "";
  private request: RequestLines | null = null;

  constructor(private readonly visit: ItemVisitor) {}

  private endRequest(): void {
    if (this.request) this.visit(this.request.request, this.list);
    this.request = null;
  }

  private endBenchmark(): void {
    this.endRequest();
    if (this.benchmark) this.benchmarks.push(parseYamlMap(this.benchmark));
    [this.benchmark, this.inRequests] = ["", false];
  }

  private addToRequests(indent: number, dash: boolean, key: string, value: string | undefined): void {
    if (indent === 4) {
      this.endRequest();
      if (dash) this.request = new RequestLines();
      else this.list = `benchmarks.${this.benchmarks.length}.requests.${key}`;
    }
    this.request?.add(dash ? indent + 2 : indent, key, value);
  }

  add(line: string): void {
    const [, spaces = "", dash, key, value] = KEY.exec(line) ?? [];
    if (key && spaces === "") {
      this.endBenchmark();
      if (!dash) this.inBenchmarks = key === "benchmarks";
      if (!dash && this.inBenchmarks) return;
    }
    if (key && spaces.length === 2 && this.inBenchmarks) this.inRequests = key === "requests";
    if (!this.inBenchmarks) this.rest += `${line}\n`;
    else if (!this.inRequests) this.benchmark += `${line.replace(/^- /, "  ")}\n`;
    else if (key && spaces.length > 2) this.addToRequests(spaces.length, Boolean(dash), key, value);
    if (this.rest.length + this.benchmark.length > limitOf("yamlBytes"))
      throw new DamagedFile(`even without its lists of requests it is past ${describeLimit("yamlBytes")}`);
  }

  finish(): unknown {
    this.endBenchmark();
    const report = { ...(/^\w/m.test(this.rest) ? parseYamlMap(this.rest) : {}), benchmarks: this.benchmarks };
    // Keys are in order, so this one closes a benchmark. From 0.4 the metadata, or the last duration, closes the report.
    const last = this.benchmarks.at(-1) ?? {};
    const isWhole = "worker" in last || ("warmup_duration" in last && "metadata" in report);
    if (!isWhole) throw new DamagedFile("its YAML is cut short");
    return report;
  }
}

/** Hands over each listed request, and returns the report without them. */
export async function readReportYaml(source: Source, visit: ItemVisitor): Promise<unknown> {
  const lines = new ReportLines(visit);
  for await (const text of bareChunks(source))
    for (const line of text.replace(/\r?\n$/, "").split(/\r?\n/)) lines.add(line);
  return lines.finish();
}
