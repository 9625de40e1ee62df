"use client";

import { useSearchParams } from "next/navigation";
import type { ComponentType, ReactNode } from "react";
import { Card, PageHeader } from "@/components/ui/page";
import { SignInForm } from "@/components/ui/sign-in";
import { Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { useApi } from "@/lib/client/api";
import { useRole } from "@/lib/client/session";
import type { Settings } from "@/lib/domain/settings";
import { AliasesSection } from "./aliases";
import { AuditSection } from "./audit";
import { GateRulesSection } from "./gate-rules";
import { GeneralSection } from "./general";
import { HardwareSection } from "./hardware";
import { LogPatternsSection } from "./log-patterns";
import { TokensSection } from "./tokens";
import { WebhooksSection } from "./webhooks";

interface SettingsSection {
  key: string;
  label: string;
  View: ComponentType<{ settings: Settings }>;
  adminOnly?: boolean;
}

const GATES: SettingsSection = { key: "gates", label: "Gate limits", View: GateRulesSection };
const SECTIONS: SettingsSection[] = [
  GATES,
  { key: "log-patterns", label: "Log patterns", View: LogPatternsSection },
  { key: "aliases", label: "Model aliases", View: AliasesSection },
  { key: "hardware", label: "Hardware", View: HardwareSection },
  { key: "tokens", label: "Tokens", View: TokensSection, adminOnly: true },
  { key: "webhooks", label: "Webhooks", View: WebhooksSection, adminOnly: true },
  { key: "general", label: "General", View: GeneralSection },
  { key: "audit", label: "Audit trail", View: AuditSection },
];

export function SettingsPage(): ReactNode {
  const [wanted, isAdmin, settings] = [
    useSearchParams().get("section"),
    useRole("admin"),
    useApi<Settings>("/settings"),
  ];
  const section = SECTIONS.find(({ key }) => key === wanted) ?? GATES;
  return (
    <>
      <PageHeader title="Settings" answer={section.label} />
      <Tabs
        label="Settings"
        tabs={SECTIONS.map(({ key, label }) => ({
          href: `/settings?section=${key}`,
          label,
          current: key === section.key,
        }))}
      />
      {section.adminOnly && !isAdmin ? (
        <Card className="max-w-md">
          <SignInForm needs="admin" />
        </Card>
      ) : (
        <Loaded query={settings}>{(loaded) => <section.View settings={loaded} />}</Loaded>
      )}
    </>
  );
}
