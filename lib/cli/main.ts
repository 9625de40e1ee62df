import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { REPORT_FORMATS } from "@/lib/analysis/release/reports/report";
import { ROLES } from "@/lib/domain/access/roles";
import { ALARM_KINDS, type AlarmKind, DEFAULT_STALL_SECONDS } from "@/lib/domain/live/alarm-kinds";
import { isPresent } from "@/lib/util/collections";
import { isProblem, messageOf } from "@/lib/util/problem";
import manifest from "@/package.json" with { type: "json" };
import { createToken, listTokens, reparse, revokeToken } from "./admin";
import { BISECT_EXIT, BISECT_HELP } from "./bisect/exit-status";
import { DEFAULT_URL } from "./client";
import { EXIT, EXIT_HELP } from "./exit-status";
import { addFieldFlags } from "./push/field-flags";
import { note, printJson } from "./terminal";
import { prune, verify } from "./upkeep";

/** Loads a command's code only when it is run, so that `push` does not wait for the server's. */
function lazily<Args extends unknown[]>(
  load: () => Promise<(...args: Args) => void | Promise<void>>,
): (...args: Args) => Promise<void> {
  return async (...args) => (await load())(...args);
}

const backup = lazily(async () => (await import("./backup")).backup);
const bisect = lazily(async () => (await import("./bisect/bisect")).bisect);
const checkEnvironment = lazily(async () => (await import("./check-environment")).checkEnvironment);
const compare = lazily(async () => (await import("./compare")).compare);
const demo = lazily(async () => (await import("./demo/demo")).demo);
const follow = lazily(async () => (await import("./live/commands")).follow);
const run = lazily(async () => (await import("./live/commands")).run);
const push = lazily(async () => (await import("./push/push")).push);
const restore = lazily(async () => (await import("./backup")).restore);
const serve = lazily(async () => (await import("./serve")).serve);

const program = new Command("stressboard")
  .description("The results board for teams that ship LLM serving stacks.")
  .version(manifest.version)
  .enablePositionalOptions()
  .showHelpAfterError("(add --help to see the usage)")
  .exitOverride();

function serverCommand(name: string, description: string, dataFolder: string): Command {
  return program
    .command(name)
    .description(description)
    .option("--port <port>", "the port to listen on (PORT, or 3000)")
    .option("--host <host>", "the address to listen on (HOST, or 127.0.0.1)")
    .option("--data <folder>", `the data folder (${dataFolder})`)
    .addOption(new Option("--dev").hideHelp())
    .hook("preAction", checkEnvironment);
}

function wholeNumber(text: string): number {
  if (!/^\d{1,3}$/.test(text)) throw new InvalidArgumentError("It must be a whole number below 1,000.");
  return Number(text);
}

function clientCommand(command: Command, description: string, retries: number): Command {
  return command
    .description(description)
    .option("--url <address>", `the board (STRESSBOARD_URL, or ${DEFAULT_URL})`)
    .option("--token <token>", "the token to send (STRESSBOARD_TOKEN, which other users cannot see)")
    .option("--retries <count>", "how often to try again while the board is away", wholeNumber, retries)
    .option("--json", "print the answer as JSON");
}

serverCommand("serve", "start the board", "STRESSBOARD_DATA, or ./stressboard-data").action(serve);
serverCommand("demo", "start the board with a synthetic history", "./stressboard-demo-data").action(demo);

function addressOf(text: string, earlier: URL[] = []): URL[] {
  if (!/^https?:\/\//.test(text) || !URL.canParse(text))
    throw new InvalidArgumentError("It must be an address such as http://localhost:8000/metrics.");
  return [...earlier, new URL(text)];
}

function alarmKinds(text: string): AlarmKind[] {
  const kinds = text.split(",").map((name) => ALARM_KINDS.find((kind) => kind === name.trim()));
  if (!kinds.every(isPresent)) throw new InvalidArgumentError(`It must be any of ${ALARM_KINDS.join(",")}.`);
  return kinds;
}

function postingCommand(name: string, description: string): Command {
  return clientCommand(program.command(name), description, 5)
    .option("--fail-on-regression", "exit with 1 if a run regressed")
    .option("--no-detect", "take nothing from CI's variables or nvidia-smi")
    .option("--scrape <url>", "while following, record these Prometheus metrics (repeatable)", addressOf)
    .option(
      "--stall-after <seconds>",
      "while following, the shortest silence that is a stall",
      wholeNumber,
      DEFAULT_STALL_SECONDS,
    );
}

addFieldFlags(
  postingCommand("push", "post results, and print each run's verdict")
    .argument("<path...>", "folders or files, sent as one upload; or the folder that the pytest plugin kept")
    .option("--dry-run", "read and judge here, with no server")
    .option("--follow", "show the folder on the board as it grows, and post it when this is interrupted")
    .addOption(new Option("--until-fields").hideHelp()),
)
  .addHelpText(
    "after",
    `
Commit, branch and job link come from Jenkins, GitHub Actions or GitLab, and the
GPU from nvidia-smi, unless a flag or a run.json gives them. inputs.json is left out.

Example:
  stressboard push results --hardware GB300 --gpus 4 --build 1.3.0rc2
${EXIT_HELP}`,
  )
  .action((paths, options, command: Command) => {
    if (options.scrape && !options.follow) command.error("error: --scrape needs --follow");
    return (options.follow ? follow : push)(paths, options);
  });

addFieldFlags(
  postingCommand("run", "run a test, show its folder on the board as it grows, and post it at the end")
    .usage("<folder> [options] -- <command...>")
    .argument("<folder>", "where the test writes its results and logs")
    .argument("<command...>", "the test")
    .option("--stop-on <alarms>", `end the test once it cannot pass: any of ${ALARM_KINDS.join(",")}`, alarmKinds),
)
  .addHelpText(
    "after",
    `
Example:
  stressboard run results --hardware GB300 --build 1.3.0rc2 --stop-on fatal,stall -- ./marathon.sh
${EXIT_HELP}
A command that fails never gives 0.`,
  )
  .action(run);

clientCommand(program.command("compare"), "hold one build against another, and say whether it can ship", 5)
  .argument("<base>", "as head; or branch:NAME, to hold only what the head ran against that branch")
  .argument("<head>", "build:NAME, baseline:NAME or run:ID; a bare name is a build")
  .option("--comment", "keep the report in one comment on the job's pull request (GITHUB_TOKEN or GITLAB_TOKEN)")
  .option("--pull-request <number>", "the one to comment on, where the job's variables do not say")
  .option("--head-branch <name>", "whose runs are the head's, where several branches report its name")
  .option("--plan <name>", "a plan whose tests the head must have run")
  .option("--hardware <name>", "only this hardware, or several with commas")
  .option("--model <name>", "only this model")
  .option("--kind <kind>", "only perf, stress or accuracy")
  .addOption(
    new Option("--format <format>", "the report to print").choices(REPORT_FORMATS).default("table").conflicts("json"),
  )
  .option("--fail-on-regression", "always on here: a regression that is not waived fails a comparison")
  .addHelpText(
    "after",
    `
Examples:
  stressboard compare baseline:1.2.0 1.3.0rc2 --plan release --format markdown > report.md
  stressboard compare branch:main "$GITHUB_SHA" --comment
${EXIT_HELP}`,
  )
  .action(compare);

addFieldFlags(
  clientCommand(program.command("bisect"), "print the next commit to test for a regression, or judge its results", 5)
    .argument("<regression>", "its id, or its first bad build")
    .argument("[path...]", "the results of the commit that is checked out")
    .option("--no-detect", "take nothing from CI's variables or nvidia-smi"),
  ["bisect", "branch", "experiment", "arm", "varies", "study"],
)
  .addHelpText("after", BISECT_HELP)
  .action(bisect);

const token = program
  .command("token")
  .description("make, list and revoke tokens; needs an admin's")
  .addHelpText(
    "after",
    `
If the admin token is lost, start the server with STRESSBOARD_TOKEN set to a long
secret of your own. That is an admin token, and can make a lasting one:
  stressboard token create admin --role admin`,
  );
clientCommand(token.command("create"), "make a token, and print it", 0)
  .argument("<name>", "who or what will hold it")
  .addOption(new Option("--role <role>", "what it may do").choices(ROLES).default("upload"))
  .option("--expires <date>", "the last day on which it works, in UTC, or a time")
  .action(createToken);
clientCommand(token.command("list"), "list tokens", 0).action(listTokens);
clientCommand(token.command("revoke"), "revoke a token", 0)
  .argument("<id>", "as `token list` shows it")
  .action(revokeToken);

clientCommand(program.command("reparse"), "rebuild runs from their stored files; needs an admin's token", 3)
  .option("--run <id>", "only the upload that this run came in")
  .action(reparse);

clientCommand(program.command("backup"), "save the whole running board to a file; needs an admin's token", 5)
  .argument("[file]", "the .tar.gz to write, or a folder of backups that share their files (default: a dated .tar.gz)")
  .option("--force", "replace the file, once the new backup is whole")
  .action(backup);

clientCommand(program.command("restore"), "fill a running, empty board from a backup; needs an admin's token", 0)
  .argument("<file>", "as `backup` wrote it, or a folder of backups for its latest")
  .option("--dry-run", "only check that the file is whole, with no server")
  .action(restore);

clientCommand(program.command("verify"), "check every stored file against its hash; needs an admin's token", 3).action(
  verify,
);

clientCommand(program.command("prune"), "drop old bulky files now, and keep all results; needs an admin's token", 0)
  .requiredOption("--days <count>", "only files that nothing has posted for this many days")
  .option("--min-bytes <size>", "only files of at least this size", "1MB")
  .option("--dry-run", "count, and drop nothing")
  .action(prune);

// A reader that has had enough, such as `head`, must not turn the verdict into a crash.
process.stdout.on("error", () => {});

// `git bisect run` reads any status up to 127 as a verdict on the commit, and Node's own for a crash is 1.
const troubled = process.argv[2] === "bisect" ? BISECT_EXIT.abort : EXIT.notDelivered;
if (troubled === BISECT_EXIT.abort)
  process.on("uncaughtException", (error) => {
    console.error(error);
    process.exit(troubled);
  });

await program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : troubled);
  if (isProblem(error)) note(error.message);
  else console.error(error);
  if (process.argv.includes("--json")) printJson({ error: messageOf(error) });
  process.exit(troubled);
});
