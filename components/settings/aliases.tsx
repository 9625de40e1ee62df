"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { Field } from "@/components/ui/form";
import { send, useApi } from "@/lib/client/api";
import type { Alias, Settings } from "@/lib/domain/settings/settings";
import { ListSection, removeColumn } from "./section";

export function AliasesSection({ settings }: { settings: Settings }): ReactNode {
  const models = useApi("/facets").data?.model;
  const add = (
    <Action
      label="Add an alias"
      icon={Plus}
      needs="admin"
      submit="Merge the histories"
      onSubmit={({ alias, model }) => send("POST", "/settings/aliases", { body: { alias, model } })}
    >
      <Field label="This name" name="alias" required suggestions={models} placeholder="dsr1" />
      <Field label="Stands for this model" name="model" required suggestions={models} placeholder="DeepSeek-R1-0528" />
    </Action>
  );
  return (
    <ListSection<Alias>
      title="Model aliases"
      note="A model's path, cache path and hub name are already one model. An alias joins any other name to it, in past runs too."
      actions={add}
      empty="No aliases."
      rows={settings.aliases}
      keyOf={({ alias }) => alias}
      columns={[
        { header: "Name", cell: ({ alias }) => alias },
        { header: "Stands for", wide: true, cell: ({ model }) => model },
        removeColumn(
          ({ alias }) => send("DELETE", "/settings/aliases/{alias}", { path: { alias } }),
          ({ alias, model }) => `Part ${alias} from ${model} again?`,
        ),
      ]}
    />
  );
}
