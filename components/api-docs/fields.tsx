import type { ReactNode } from "react";
import type { JsonSchema } from "@/lib/domain/api/openapi";
import { Disclosure } from "./disclosure";
import { notesOn, objectsIn, type Schemas, typeInWords } from "./schema-words";

interface FieldsProps {
  schema: JsonSchema;
  named: Schemas;
  /** In what is sent, required fields are marked. In an answer, optional ones are. */
  sent?: boolean;
}

function FieldRow({ name, required, ...props }: FieldsProps & { name: string; required: boolean }): ReactNode {
  const { schema, named, sent } = props;
  const line = (
    <span className="flex min-w-0 flex-wrap items-baseline gap-x-2.5 [overflow-wrap:anywhere]">
      <span className="font-medium font-mono text-xs">{name}</span>
      <span className="text-accent text-xs">{typeInWords(schema)}</span>
      {sent && required && <span className="text-warn text-xs">required</span>}
      {!sent && !required && <span className="text-muted text-xs">optional</span>}
      <span className="text-muted">{notesOn(schema)}</span>
    </span>
  );
  if (objectsIn(schema, named).length === 0) return <li className="py-0.5 pl-5">{line}</li>;
  return (
    <li>
      <Disclosure summary={line} className="rounded py-0.5">
        <div className="ml-1.5 border-l pl-2">
          <Fields {...props} />
        </div>
      </Disclosure>
    </li>
  );
}

export function Fields({ schema, named, sent }: FieldsProps): ReactNode {
  return objectsIn(schema, named).map(({ properties = {}, required = [] }) => (
    <ul key={Object.keys(properties).join()} className="not-first:mt-2 not-first:border-t not-first:pt-2">
      {Object.entries(properties).map(([name, field]) => (
        <FieldRow key={name} name={name} required={required.includes(name)} schema={field} named={named} sent={sent} />
      ))}
    </ul>
  ));
}
