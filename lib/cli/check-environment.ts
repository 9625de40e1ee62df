import { configuredProvider } from "@/lib/domain/access/provider";
import { configuredSessionHours } from "@/lib/domain/access/sessions";
import { LIMITS, type LimitName, limitOf } from "@/lib/domain/api/limits";
import { configuredRetention } from "@/lib/domain/upkeep/retention";
import { LOG_LEVELS } from "@/lib/services/log";
import { Problem } from "@/lib/util/problem";

/** A setting that cannot be read stops the start, where passing over it would leave a limit that nobody chose. */
export function checkEnvironment(): void {
  for (const name of Object.keys(LIMITS)) limitOf(name as LimitName);
  configuredRetention();
  configuredProvider();
  configuredSessionHours();
  const level = process.env.STRESSBOARD_LOG_LEVEL;
  if (level && !LOG_LEVELS.includes(level))
    throw new Problem(422, `STRESSBOARD_LOG_LEVEL must be one of ${LOG_LEVELS.join(", ")}, but is "${level}".`);
}
