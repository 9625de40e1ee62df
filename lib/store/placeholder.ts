import { type Expression, type OperationNode, ValueNode } from "kysely";

/** Stands for a value that a prepared statement is given anew each time it runs. */
export class Placeholder<Value> implements Expression<Value> {
  constructor(readonly valueIn: (given: object) => Value) {}

  get expressionType(): Value | undefined {
    return undefined;
  }

  toOperationNode(): OperationNode {
    return ValueNode.create(this);
  }
}

/** For a part of a query that serves both prepared statements and others. */
export type Given<Value> = Value | Placeholder<Value>;

export function mapGiven<From, To>(given: Given<From>, map: (value: From) => To): Given<To> {
  return given instanceof Placeholder ? new Placeholder((all) => map(given.valueIn(all))) : map(given);
}

export type Placeholders<Values> = { [Name in keyof Values]: Placeholder<Values[Name]> };

export function placeholdersFor<Values>(): Placeholders<Values> {
  return new Proxy({} as Placeholders<Values>, {
    get: (_none, name) => new Placeholder((given) => Reflect.get(given, name)),
  });
}
