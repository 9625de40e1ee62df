import { Command, Option } from "commander";
import { isProblem } from "@/lib/domain/problem";
import { demo } from "./demo/demo";
import { serve } from "./serve";

const program = new Command("stressboard").description("The results board for teams that ship LLM serving stacks.");

function serverCommand(name: string, description: string, dataFolder: string): Command {
  return program
    .command(name)
    .description(description)
    .option("--port <port>", "the port to listen on (PORT, or 3000)")
    .option("--host <host>", "the address to listen on (HOST, or 127.0.0.1)")
    .option("--data <folder>", `the data folder (${dataFolder})`)
    .addOption(new Option("--dev").hideHelp());
}

serverCommand("serve", "start the board", "STRESSBOARD_DATA, or ./stressboard-data").action(serve);
serverCommand("demo", "start the board with a synthetic history", "./stressboard-demo-data").action(demo);

await program.parseAsync().catch((error: unknown) => {
  console.error(isProblem(error) ? error.message : error);
  process.exit(1);
});
