import {
  Braces,
  Bug,
  Cpu,
  FlaskConical,
  Gauge,
  LayoutDashboard,
  List,
  type LucideIcon,
  Settings,
  ShipWheel,
  Target,
  TrendingDown,
  Upload,
} from "lucide-react";

interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
  /** Other paths that belong under it. */
  also?: string[];
}

export const DESTINATIONS: Destination[][] = [
  [
    { href: "/", label: "Overview", icon: LayoutDashboard },
    { href: "/runs", label: "Runs", icon: List, also: ["/compare", "/live"] },
    { href: "/failures", label: "Failures", icon: Bug },
    { href: "/trends", label: "Trends", icon: TrendingDown, also: ["/cases"] },
  ],
  [
    { href: "/performance", label: "Performance", icon: Gauge },
    { href: "/accuracy", label: "Accuracy", icon: Target },
    { href: "/hardware", label: "Hardware", icon: Cpu },
  ],
  [
    { href: "/release", label: "Release", icon: ShipWheel, also: ["/sign-offs"] },
    { href: "/explore", label: "Explore", icon: FlaskConical, also: ["/experiments", "/studies"] },
  ],
  [
    { href: "/upload", label: "Upload", icon: Upload },
    { href: "/settings", label: "Settings", icon: Settings },
    { href: "/api-docs", label: "API", icon: Braces },
  ],
];
