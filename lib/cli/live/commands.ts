/** `stressboard run` and `stressboard push --follow`. */
import { once } from "node:events";
import fs from "node:fs";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { EXIT } from "@/lib/cli/exit-status";
import { printRuns, report } from "@/lib/cli/push/push";
import { note } from "@/lib/cli/terminal";
import type { AlarmKind } from "@/lib/domain/live/alarm-kinds";
import type { Alarm } from "@/lib/domain/live/live-run";
import { maskValue } from "@/lib/domain/secrets";
import { readCommand } from "@/lib/formats/aiperf/config";
import { Problem } from "@/lib/util/problem";
import { Follower, type FollowOptions } from "./follower";
import { startTest } from "./test-process";

function checkFolder(folder: string, { dryRun }: FollowOptions): void {
  if (dryRun) throw new Problem(422, "A dry run cannot follow a test. Leave out --dry-run.");
  if (fs.statSync(folder, { throwIfNoEntry: false })?.isFile())
    throw new Problem(422, `${folder} is a file, and only a folder can be followed.`);
}

function toldOnce(then: (alarm: Alarm) => void = () => {}): (alarm: Alarm) => void {
  const told = new Set<AlarmKind>();
  return (alarm) => {
    if (told.has(alarm.kind)) return;
    told.add(alarm.kind);
    note(`Stressboard: this test cannot pass any more. ${alarm.text}`);
    then(alarm);
  };
}

async function conclude(
  follower: Follower,
  options: FollowOptions,
  trouble?: string,
  more?: Record<string, string>,
): Promise<void> {
  const pushed = await follower.finish(trouble, more);
  printRuns(pushed, options);
  report(pushed, options);
  if (trouble && process.exitCode === EXIT.pass) process.exitCode = EXIT.fail;
}

export async function run(
  folder: string,
  command: string[],
  options: FollowOptions & { stopOn?: AlarmKind[] },
): Promise<void> {
  checkFolder(folder, options);
  const { stopOn = [] } = options;
  const load = /\baiperf\W* profile .*/s.exec(maskValue("command", command.join(" ")))?.[0];
  const stop: { reason?: string; done?: Promise<void> } = {};
  const onAlarm = toldOnce(({ kind, text: reason }) => {
    if (!stopOn.includes(kind) || stop.reason) return;
    note("Stressboard: stopping it.");
    Object.assign(stop, { reason, done: test.stop() });
  });
  const follower = new Follower(folder, options, { ...(load && readCommand(load)), isNew: true, onAlarm });
  const test = await startTest(command, stopOn.length > 0).catch((error: unknown) => {
    follower.discard();
    throw error;
  });
  follower.start();
  const ending = await test.ended;
  await stop.done;
  const trouble = stop.reason ? `The test was stopped early: ${stop.reason}` : ending && `The test's command ${ending}`;
  await conclude(follower, options, trouble ?? undefined);
}

const pluginFieldsSchema = z.record(z.string(), z.string());

/** The pytest plugin writes the test's last fields, and closes the pipe. If it is killed, the pipe only closes. */
async function lastFields(): Promise<Record<string, string> | null> {
  const given = await text(process.stdin);
  return given.endsWith("}") ? pluginFieldsSchema.parse(JSON.parse(given)) : null;
}

export async function follow(paths: string[], options: FollowOptions & { untilFields?: true }): Promise<void> {
  const [folder, ...others] = paths;
  if (!folder || others.length > 0) throw new Problem(422, "--follow takes one folder.");
  checkFolder(folder, options);
  const waiting = new AbortController();
  const interrupted = Promise.any(["SIGINT", "SIGTERM", "SIGHUP"].map((name) => once(process, name, waiting)));
  const firstFields =
    options.untilFields && pluginFieldsSchema.parse(JSON.parse(process.env.STRESSBOARD_FOLLOWED_FIELDS ?? "{}"));
  const follower = new Follower(folder, options, { isNew: false, firstFields, onAlarm: toldOnce() });
  follower.start();
  if (!options.untilFields) note(`Following ${folder}. Interrupt this to post it.`);
  const more = await Promise.race([
    interrupted.then(() => (options.untilFields ? null : {})),
    ...(options.untilFields ? [lastFields()] : []),
  ]);
  waiting.abort();
  await conclude(follower, options, more ? undefined : "pytest ended before the test did", more ?? {});
}
