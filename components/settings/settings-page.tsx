"use client";

import { useSearchParams } from "next/navigation";
import type { ComponentType, ReactNode } from "react";
import { Card, PageHeader } from "@/components/ui/page";
import { SignInForm } from "@/components/ui/sign-in";
import { Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { useApi } from "@/lib/client/api";
import { useHadRole } from "@/lib/client/session";
import type { Settings } from "@/lib/domain/settings/settings";
import { AliasesSection } from "./aliases";
import { AuditSection } from "./audit";
import { BranchesSection } from "./branches";
import { DetectorSection } from "./detector";
import { GateRulesSection } from "./gate-rules";
import { GeneralSection } from "./general";
import { HardwareSection } from "./hardware";
import { LogPatternsSection } from "./log-patterns";
import { PeopleSection, SessionsSection } from "./people";
import { TokensSection } from "./tokens";
import { WebhooksSection } from "./webhooks";

interface SettingsSection {
  key: string;
  label: string;
  purpose: string;
  View: ComponentType<{ settings: Settings }>;
  adminOnly?: boolean;
}

const GATES: SettingsSection = {
  key: "gates",
  label: "Gate limits",
  purpose: "The limits that runs are judged by",
  View: GateRulesSection,
};
const SECTIONS: SettingsSection[] = [
  GATES,
  {
    key: "log-patterns",
    label: "Log patterns",
    purpose: "What else is fatal in a log, and what to ignore",
    View: LogPatternsSection,
  },
  { key: "regressions", label: "Regressions", purpose: "What counts as a regression", View: DetectorSection },
  { key: "branches", label: "Branches", purpose: "The branches whose runs count", View: BranchesSection },
  { key: "aliases", label: "Model aliases", purpose: "Other names for the same model", View: AliasesSection },
  { key: "hardware", label: "Hardware", purpose: "What each GPU is, and what it costs", View: HardwareSection },
  {
    key: "tokens",
    label: "Access",
    purpose: "Who may read, upload, review and administer",
    View: () => (
      <>
        <PeopleSection />
        <TokensSection />
        <SessionsSection />
      </>
    ),
    adminOnly: true,
  },
  {
    key: "webhooks",
    label: "Webhooks",
    purpose: "Where the board sends its news",
    View: WebhooksSection,
    adminOnly: true,
  },
  { key: "general", label: "General", purpose: "The repository, and reparsing stored runs", View: GeneralSection },
  { key: "audit", label: "Audit trail", purpose: "Who changed what, and when", View: AuditSection },
];

export function SettingsPage(): ReactNode {
  const [wanted, isAdmin, settings] = [useSearchParams().get("section"), useHadRole("admin"), useApi("/settings")];
  const section = SECTIONS.find(({ key }) => key === wanted) ?? GATES;
  return (
    <>
      <PageHeader title="Settings" answer={section.purpose} />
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
