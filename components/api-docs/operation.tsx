import type { ReactNode } from "react";
import { Facts } from "@/components/ui/page";
import { Badge, type Tone } from "@/components/ui/status";
import type { Content, JsonSchema, Operation, Parameter } from "@/lib/domain/api/openapi";
import { Disclosure } from "./disclosure";
import { Fields } from "./fields";
import type { Schemas } from "./schema-words";

export interface Route extends Operation {
  method: string;
  path: string;
}

const METHOD_TONES: Record<string, Tone> = { GET: "accent", POST: "good", PUT: "warn", PATCH: "warn", DELETE: "bad" };

function asObject(parameters: Parameter[]): JsonSchema {
  return {
    properties: Object.fromEntries(
      parameters.map(({ name, schema, description }) => [name, { ...schema, description }]),
    ),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
}

function Part({ title, note, children }: { title: string; note?: string; children?: ReactNode }): ReactNode {
  return (
    <section className="min-w-0">
      <h3 className="font-semibold">{title}</h3>
      {note && <p className="text-muted">{note}</p>}
      <div className="mt-1">{children}</div>
    </section>
  );
}

const typesOf = (content: Content = {}): string => Object.keys(content).join(" or ");
const schemaOf = (content: Content = {}): JsonSchema => Object.values(content)[0]?.schema ?? {};

function Details({ route, named }: { route: Route; named: Schemas }): ReactNode {
  const { description, parameters, requestBody, responses } = route;
  const answer = Object.entries(responses).find(([status]) => status.startsWith("2"))?.[1].content;
  return (
    <div className="grid gap-x-8 gap-y-4 px-4 pt-2 pb-4 md:pl-9 xl:grid-cols-2">
      <div className="flex min-w-0 flex-col gap-4">
        <p>{description}</p>
        {parameters.length > 0 && (
          <Part title="Parameters">
            <Fields schema={asObject(parameters)} named={named} sent />
          </Part>
        )}
        {requestBody && (
          <Part title="Body" note={[typesOf(requestBody.content), requestBody.description].filter(Boolean).join(". ")}>
            <Fields schema={schemaOf(requestBody.content)} named={named} sent />
          </Part>
        )}
      </div>
      <div className="flex min-w-0 flex-col gap-4">
        {answer && (
          <Part title="Answer" note={typesOf(answer)}>
            <Fields schema={schemaOf(answer)} named={named} />
          </Part>
        )}
        <Part title="Statuses">
          <Facts facts={Object.entries(responses).map(([status, each]) => [status, each.description])} />
        </Part>
      </div>
    </div>
  );
}

export function OperationRow({ route, named }: { route: Route; named: Schemas }): ReactNode {
  const summary = (
    <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-3">
      <span className="w-14">
        <Badge tone={METHOD_TONES[route.method] ?? "neutral"}>{route.method}</Badge>
      </span>
      <span className="min-w-0 flex-1 font-medium font-mono text-xs [overflow-wrap:anywhere] md:w-72 md:flex-none">
        {route.path}
      </span>
      <span className="max-md:order-last max-md:w-full md:flex-1">{route.summary}</span>
      <span className="text-muted text-xs">{route["x-role"]}</span>
    </span>
  );
  return (
    <li className="not-first:border-t">
      <Disclosure summary={summary} className="px-4 py-2">
        <Details route={route} named={named} />
      </Disclosure>
    </li>
  );
}
