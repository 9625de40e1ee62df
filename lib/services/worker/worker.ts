import { errorCode, isProblem, messageOf } from "@/lib/util/problem";
import { type Outcome, TASKS, type Tasks } from "./tasks";

export default async function work({ task, input }: { task: keyof Tasks; input: never }): Promise<Outcome<unknown>> {
  try {
    return { value: await TASKS[task](input) };
  } catch (error) {
    return {
      failure: {
        message: messageOf(error),
        stack: error instanceof Error ? error.stack : undefined,
        status: isProblem(error) ? error.status : undefined,
        code: errorCode(error),
      },
    };
  }
}
