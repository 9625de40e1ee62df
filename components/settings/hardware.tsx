"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { asNumber, Field, type Values } from "@/components/ui/form";
import { HardwareName } from "@/components/ui/hardware";
import type { Column } from "@/components/ui/table";
import { send } from "@/lib/client/api";
import { useBoard } from "@/lib/client/session";
import type { HardwareFacts, Settings } from "@/lib/domain/settings/settings";
import { DASH } from "@/lib/util/display";
import { ListSection, removeColumn } from "./section";

const FACTS = [
  { name: "computeCapability", label: "Compute capability" },
  { name: "memoryGb", label: "Memory, GB" },
  { name: "gpusPerNode", label: "GPUs per node" },
  { name: "pricePerHour", label: "Price per GPU-hour" },
] as const;

function EditHardware({ facts }: { facts?: HardwareFacts }): ReactNode {
  // A name that is added may turn out to be a listed chip, so only an edit clears a fact that is left blank.
  const blank = facts ? null : undefined;
  const save = (values: Values): Promise<unknown> =>
    send("PUT", "/settings/hardware/{name}", {
      path: { name: facts?.name ?? values.name ?? "" },
      body: Object.fromEntries(FACTS.map(({ name }) => [name, asNumber(values[name]) ?? blank])),
    });
  return (
    <Action
      label={facts ? "Edit" : "Add hardware"}
      title={facts?.name}
      look={facts ? "quiet" : "plain"}
      icon={facts ? undefined : Plus}
      needs="admin"
      submit="Save"
      onSubmit={save}
    >
      {!facts && (
        <Field
          label="Name"
          name="name"
          required
          hint="A chip. B200_PCIe and DGX_B200 are both B200, and share its facts."
        />
      )}
      <div className="grid grid-cols-2 gap-3">
        {FACTS.map(({ name, label }) => (
          <Field key={name} name={name} label={label} type="number" defaultValue={facts?.[name]} />
        ))}
      </div>
    </Action>
  );
}

function EditCurrency({ currency }: Settings["costs"]): ReactNode {
  return (
    <Action
      label={`Currency: ${currency}`}
      title="Currency"
      needs="admin"
      submit="Save"
      onSubmit={(values) => send("PUT", "/settings/costs", { body: { currency: values.currency ?? "" } })}
    >
      <Field
        label="Currency of the prices"
        name="currency"
        required
        defaultValue={currency}
        suggestions={["USD", "EUR", "GBP", "CNY", "JPY", "INR"]}
        hint="Its three letters. The prices are not converted."
      />
    </Action>
  );
}

const columnsIn = ({ costs: { currency }, hardware }: Settings): Column<HardwareFacts>[] => [
  { header: "Hardware", wide: true, cell: ({ name }) => <HardwareName name={name} /> },
  ...FACTS.map(
    ({ name, label }): Column<HardwareFacts> => ({
      header: label,
      unit: name === "pricePerHour" ? currency : undefined,
      numeric: true,
      cell: (facts) =>
        facts[name]?.toFixed({ computeCapability: 1, pricePerHour: 2, memoryGb: 0, gpusPerNode: 0 }[name]) ?? DASH,
    }),
  ),
  {
    header: "Edit",
    hideHeader: true,
    cell: (facts) => (
      <span className="-my-1 flex justify-end">
        <EditHardware facts={facts} />
      </span>
    ),
  },
  removeColumn(
    ({ name }) => send("DELETE", "/settings/hardware/{name}", { path: { name } }),
    ({ name }) => `Remove ${name}, with its facts and price? It stays listed while any run is on it.`,
    { unless: (facts) => !hardware.includes(facts) },
  ),
];

export function HardwareSection({ settings }: { settings: Settings }): ReactNode {
  const rows = (useBoard().data?.hardware ?? []).map(
    (name) => settings.hardware.find((facts) => facts.name === name) ?? { name },
  );
  return (
    <ListSection
      title="Hardware"
      note="Plans use these facts to tell which tests apply, and the Hardware page uses the prices. A GPU needs no entry to be posted."
      actions={
        <>
          <EditCurrency {...settings.costs} />
          <EditHardware />
        </>
      }
      empty="No hardware."
      rows={rows}
      keyOf={({ name }) => name}
      columns={columnsIn(settings)}
    />
  );
}
