import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import { describeLimit, limitOf } from "@/lib/domain/api/limits";
import { errorCode, Problem } from "@/lib/util/problem";
import type { Outcome, Tasks } from "./tasks";

const shared = globalThis as { stressboardPool?: Piscina };

function pool(): Piscina {
  shared.stressboardPool ??= new Piscina({
    filename: process.env.STRESSBOARD_WORKER_FILE,
    minThreads: 1,
    // More threads than cores, so that a small post does not wait behind a few huge ones.
    maxThreads: Math.min(8, availableParallelism() + 3),
    idleTimeout: process.env.NODE_ENV === "production" ? 60_000 : 100,
    resourceLimits: { maxOldGenerationSizeMb: limitOf("readerBytes") / 2 ** 20 },
  });
  return shared.stressboardPool;
}

export async function inWorker<K extends keyof Tasks>(
  task: K,
  input: Parameters<Tasks[K]>[0],
): Promise<Awaited<ReturnType<Tasks[K]>>> {
  const outcome: Outcome<Awaited<ReturnType<Tasks[K]>>> = await pool()
    .run({ task, input })
    .catch((error: unknown) => {
      if (errorCode(error) !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      throw new Problem(
        413,
        `This upload is past ${describeLimit("readerBytes")}. Post it in parts. Nothing was stored.`,
      );
    });
  if ("value" in outcome) return outcome.value;
  const { message, status, code, stack } = outcome.failure;
  throw status ? new Problem(status, message) : Object.assign(new Error(message), { code, stack });
}
