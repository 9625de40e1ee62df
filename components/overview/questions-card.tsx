import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { useQuestions } from "@/components/layout/questions";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";

export function QuestionsCard(): ReactNode {
  return (
    <Card flush title="Start from a question">
      <ul aria-label="Questions" className="grid py-1.5 sm:max-xl:grid-cols-2">
        {useQuestions().map(({ label, href }) => (
          <li key={label}>
            <Link
              href={href}
              className="flex items-center justify-between gap-2 px-4 py-1.5 -outline-offset-2 hover:bg-raised/60 hover:text-accent xl:py-0.5"
            >
              {label}
              <ChevronRight size={13} className="shrink-0 text-muted" aria-hidden />
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}
