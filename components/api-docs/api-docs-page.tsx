"use client";

import { FileJson } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { FilterBar, InputFilter } from "@/components/ui/filters";
import { Card, PageHeader } from "@/components/ui/page";
import { Empty, Loaded } from "@/components/ui/states";
import { useApi } from "@/lib/client/api";
import { useFilters } from "@/lib/client/filters";
import { apiUrl } from "@/lib/client/urls";
import type { OpenApiDocument } from "@/lib/domain/api/openapi";
import { plural } from "@/lib/util/display";
import { OperationRow, type Route } from "./operation";

const FILTERS = ["q"] as const;

function routesIn(paths: OpenApiDocument["paths"]): Route[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
  );
}

function Groups({ document, search }: { document: OpenApiDocument; search: string }): ReactNode {
  const words = search.toLowerCase().split(/\s+/);
  const matching = [...routesIn(document.paths), ...routesIn(document.webhooks)].filter(({ method, path, summary }) =>
    words.every((word) => `${method} ${path} ${summary}`.toLowerCase().includes(word)),
  );
  if (matching.length === 0) return <Empty title="No route matches" />;
  return document.tags.map(({ name }) => {
    const routes = matching.filter(({ tags }) => tags.includes(name));
    return (
      routes.length > 0 && (
        <Card key={name} title={name} flush>
          <ul>
            {routes.map((route) => (
              <OperationRow key={route.operationId} route={route} named={document.components.schemas} />
            ))}
          </ul>
        </Card>
      )
    );
  });
}

export function ApiDocsPage(): ReactNode {
  const query = useApi("/openapi.json");
  const [{ q }, setFilters] = useFilters(FILTERS);
  return (
    <>
      <PageHeader
        title="API reference"
        answer={query.data && `${plural(routesIn(query.data.paths).length, "route")} under /api/v1`}
        detail={query.data && <p className="max-w-3xl">{query.data.info.description}</p>}
        actions={
          <a className={buttonClass()} href={apiUrl("/openapi.json")}>
            <FileJson size={14} aria-hidden />
            openapi.json
          </a>
        }
      />
      <FilterBar>
        <InputFilter
          label="Search"
          placeholder="Path or words"
          value={q}
          onChange={(text) => setFilters({ q: text })}
        />
      </FilterBar>
      <Loaded query={query}>{(document) => <Groups document={document} search={q ?? ""} />}</Loaded>
    </>
  );
}
