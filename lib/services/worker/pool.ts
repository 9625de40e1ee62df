import { availableParallelism } from "node:os";
import type { MessagePort } from "node:worker_threads";
import { Piscina } from "piscina";
import { describeLimit, limitOf } from "@/lib/domain/api/limits";
import { errorCode, Problem } from "@/lib/util/problem";
import type { Outcome, Tasks } from "./tasks";

const SIZES = {
  // More threads than cores, so that a post does not wait behind a few huge ones.
  any: { maxThreads: Math.min(8, availableParallelism() + 3) },
  // Each thread has to load and warm up its code, which costs as much as hundreds of small posts. So they share one.
  small: { maxThreads: 1, concurrentTasksPerWorker: 64, atomics: "disabled" },
} as const;
export type TaskSize = keyof typeof SIZES;

const shared = globalThis as { stressboardPools?: Partial<Record<TaskSize, Piscina>> };

function poolFor(size: TaskSize): Piscina {
  shared.stressboardPools ??= {};
  shared.stressboardPools[size] ??= new Piscina({
    filename: process.env.STRESSBOARD_WORKER_FILE,
    minThreads: 1,
    ...SIZES[size],
    idleTimeout: process.env.NODE_ENV === "production" ? 60_000 : 100,
    resourceLimits: { maxOldGenerationSizeMb: limitOf("readerBytes") / 2 ** 20 },
  });
  return shared.stressboardPools[size];
}

/** Has this many threads load their code, for tasks that are about to come. */
export function startThreads(count: number): void {
  const pool = poolFor("any");
  const starting = pool.threads.length - pool.idleThreads;
  for (let left = count - starting; left > 0; left--) pool.run({ task: "nothing" }).catch(() => {});
}

let running = 0;

/** Whether a task could have a core to itself, and leave one for another. */
export const hasSpareCore = (): boolean => running + 2 <= Math.min(availableParallelism(), SIZES.any.maxThreads - 2);

interface TaskOptions {
  size?: TaskSize;
  /** Ends the task, and its thread. */
  signal?: AbortSignal;
  transferList?: MessagePort[];
}

export async function inWorker<K extends keyof Tasks>(
  task: K,
  input: Parameters<Tasks[K]>[0],
  { size = "any", ...options }: TaskOptions = {},
): Promise<Awaited<ReturnType<Tasks[K]>>> {
  const cores = size === "any" ? 1 : 0;
  running += cores;
  const outcome: Outcome<Awaited<ReturnType<Tasks[K]>>> = await poolFor(size)
    .run({ task, input }, options)
    .finally(() => {
      running -= cores;
    })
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
