"use client";

import clsx from "clsx";
import { Download, Trophy } from "lucide-react";
import type { ReactNode } from "react";
import { CompareLink } from "@/components/run-comparison/compare-link";
import { formatValue } from "@/components/runs/dimension-words";
import { Button, buttonClass } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Card, Facts } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { useApi } from "@/lib/client/api";
import { logLink, runLink } from "@/lib/client/links";
import { saveFile } from "@/lib/client/save-file";
import { apiUrl } from "@/lib/client/urls";
import type { Exploration, Point } from "@/lib/domain/explore/explore";
import { nameOfLimit, SIDE_SIGNS } from "@/lib/domain/explore/limits";
import type { Reproduction } from "@/lib/domain/explore/reproduction";
import { dimensionOrMetric } from "@/lib/domain/explore/values";
import { figureOf, labelOf } from "@/lib/domain/explore/words";
import type { MetricLimit } from "@/lib/domain/gates/metric-limits";
import { formatCount, formatLimit, plural } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";
import { formatMeasure, idOf, limitsOnKey } from "./points";

const COMMAND_NAMES = { server: "Server", load: "Load", test: "Test" };
const MOST_LINKED = 8;

function HowToRun({
  id,
  found: { configFiles, settings, commands, notes },
}: {
  id: string;
  found: Reproduction;
}): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      <div className="flex flex-wrap gap-2 empty:hidden">
        {configFiles.map(({ name, sha256 }) => (
          <a
            key={name}
            download
            className={clsx(buttonClass("primary"), "max-w-full")}
            href={apiUrl("/artifacts/{sha256}", { path: { sha256 }, query: { name: baseName(name) } })}
          >
            <Download size={14} aria-hidden />
            <span className="truncate">{configFiles.length > 1 ? baseName(name) : "Serving config"}</span>
          </a>
        ))}
        {settings && (
          <Button
            icon={Download}
            look={configFiles.length > 0 ? "plain" : "primary"}
            onClick={() => saveFile("serving-config.yaml", new Blob([settings], { type: "text/yaml" }))}
          >
            {configFiles.length > 0 ? "All settings" : "Serving config"}
          </Button>
        )}
      </div>
      {commands.map(({ of, command, file, line }) => (
        <div key={of + command} className="flex flex-col gap-1">
          <p className="text-muted text-xs [overflow-wrap:anywhere]">
            {COMMAND_NAMES[of]} command
            {file && (
              <>
                , from{" "}
                <Link className="link" href={logLink(id, file, line)}>
                  {baseName(file)}
                </Link>
              </>
            )}
          </p>
          <Code copyable="icon" wrap>
            {command}
          </Code>
        </div>
      ))}
      <p className="text-muted text-xs empty:hidden [overflow-wrap:anywhere]">
        {[
          !settings && "It recorded no serving settings: post its config file, or profile.KEY.",
          ...notes,
          commands.length + notes.length === 0 &&
            "It recorded no command: post a log that echoes it, or label.command.",
        ]
          .filter(Boolean)
          .join(" ")}
      </p>
    </div>
  );
}

function Figure({ point, name, limits }: { point: Point; name: string; limits: MetricLimit[] }): ReactNode {
  const [measure, own] = [point.measures[name], limitsOnKey(limits, name)];
  const range =
    measure &&
    measure.least < measure.most &&
    [measure.least, measure.most].map((end) => figureOf(dimensionOrMetric(name), end, own));
  return (
    <span className="tabular-nums">
      <span className="font-medium">{formatMeasure(point, name, limits)}</span>
      {own.map((limit) => {
        const isUnmet = point.unmet.includes(nameOfLimit(limit));
        return (
          <span key={limit.side} className={clsx("whitespace-nowrap text-xs", isUnmet ? "text-bad" : "text-good")}>
            {" "}
            {isUnmet && "needs "}
            {SIDE_SIGNS[limit.side]} {formatLimit(limit.limit)}
          </span>
        );
      })}
      {range && <span className="block text-muted text-xs">{range.join(" to ")}</span>}
    </span>
  );
}

interface ConfigurationCardProps {
  found: Exploration;
  point: Point;
  limits: MetricLimit[];
  onBack(): void;
}

/** The winner, or whichever configuration was clicked: its settings, its figures, and how to run it again. */
export function ConfigurationCard({ found, point, limits, onBack }: ConfigurationCardProps): ReactNode {
  const { points, best, varies, measures } = found;
  const [id, place] = [idOf(point), points.indexOf(point)];
  const isBest = best !== null && place === 0;
  const rival = isBest ? points.slice(1, 2).find(({ meets }) => meets) : best;
  const reproduction = useApi("/runs/{id}/reproduction", { path: { id } });
  const title = isBest ? (
    <span className="flex items-center gap-1.5">
      <Trophy size={14} className="text-accent" aria-hidden />
      Best configuration
    </span>
  ) : place < 0 ? (
    "Failed"
  ) : !point.meets ? (
    "Outside the limits"
  ) : best && point.y !== null ? (
    `Ranked ${formatCount(place + 1)}`
  ) : (
    "This configuration"
  );
  return (
    <Card
      anchor="configuration"
      title={title}
      note={
        point.runIds.length > 1
          ? `The median and range of ${plural(point.runIds.length, "repeat")}`
          : (point.source ?? "One run")
      }
      actions={
        !isBest && (
          <Button look="quiet" onClick={onBack}>
            {best ? "Back to the best" : "Close"}
          </Button>
        )
      }
    >
      <div className="flex flex-col gap-3 *:not-first:border-t *:not-first:pt-3">
        {varies.length > 0 && (
          <Facts
            facts={varies.map((key) => [
              labelOf(key),
              point.values[key] === null ? null : (
                <b className="font-medium">{formatValue(dimensionOrMetric(key), point.values[key])}</b>
              ),
            ])}
          />
        )}
        <Facts
          facts={measures.map((key) => [labelOf(key), <Figure key={key} point={point} name={key} limits={limits} />])}
        />
        <div>
          <Loaded query={reproduction} height={64}>
            {(loaded) => <HowToRun id={id} found={loaded} />}
          </Loaded>
        </div>
        <p className="flex flex-wrap gap-x-3 gap-y-1">
          {point.runIds.map((each, at, all) =>
            at < all.length - MOST_LINKED ? null : (
              <Link key={each} className="link" href={runLink(each)}>
                {all.length > 1 ? `Run ${at + 1}` : "Its run"}
              </Link>
            ),
          )}
          {rival && (
            <CompareLink ids={isBest ? [id, idOf(rival)] : [idOf(rival), id]}>
              {isBest ? "Compare with the next best" : "Compare with the best"}
            </CompareLink>
          )}
        </p>
      </div>
    </Card>
  );
}
