import { countsFor } from "@/lib/domain/runs/counting";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { AnnouncedRun, Message } from "@/lib/domain/webhooks/webhook";
import { formatChange, formatCount } from "@/lib/util/display";
import { printable } from "@/lib/util/printable";
import { clip } from "@/lib/util/text";

const MOST_RUNS = 10;

/** Slack has no escape for its marks of style. An underscore inside a word, as in `qwen3_32b`, opens nothing. */
const STYLE_MARK = /[*~`]|(?<![A-Za-z0-9])_/g;
const LOOK_ALIKES: Record<string, string> = { "*": "\u2217", "~": "\u223c", "`": "\u02cb", _: "\u02cd" };

/** Slack reads `<!channel>` and `<url|text>` as commands, so a build's name or a log line must never hold them. */
function escaped(text: string): string {
  return clip(printable(text.replace(/\s+/g, " ")), 250)
    .replace(STYLE_MARK, (mark) => LOOK_ALIKES[mark] ?? mark)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}

function link(url: string, text: string): string {
  return `<${url}|${escaped(text)}>`;
}

function lineOf({ url, label, verdict, summary, regressions, firstBad, explanation }: AnnouncedRun): string {
  const changes = regressions.map(({ metric, change }) => `${metricInfo(metric).label} ${formatChange(change)}`);
  const parts = [
    countsFor("numbers", { verdict }) ? "" : `*${verdict}*: ${escaped(summary)}`,
    changes.length > 0 ? `*regressed*: ${escaped(changes.join(", "))}` : "",
    firstBad?.build ? `since build ${escaped(firstBad.build)}` : "",
  ];
  return `${link(url, label)}\n${parts.filter(Boolean).join(" ")}${explanation ? `\n${escaped(explanation.summary)}` : ""}`;
}

function detailsOf(message: Message): string[] {
  if (message.event === "sign-off") return message.signOff.comment ? [escaped(message.signOff.comment)] : [];
  if (message.event === "live-run") return message.liveRun.alarms.map(({ text }) => escaped(text));
  if (message.event === "test") return [];
  const more = message.runs.length - MOST_RUNS;
  const rest = more > 0 ? [link(message.url, `At least ${formatCount(more)} more`)] : [];
  return [...message.runs.slice(0, MOST_RUNS).map(lineOf), ...rest];
}

/** The body for a Slack incoming webhook. `verbatim` keeps a bare @here or address in users' text from being linked. */
export function slackBody(message: Message): object {
  return {
    text: escaped(message.text),
    blocks: [`*${link(message.url, message.text)}*`, ...detailsOf(message)].map((text) => ({
      type: "section",
      text: { type: "mrkdwn", text, verbatim: true },
    })),
  };
}
