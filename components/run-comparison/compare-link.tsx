import { GitCompareArrows } from "lucide-react";
import type { ReactNode } from "react";
import { Button, type ButtonLook, buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { compareHref, LEAST_COMPARED, MOST_COMPARED } from "@/lib/domain/run-comparison/address";
import { isPresent } from "@/lib/util/collections";

interface CompareProps {
  /** The first is the reference. */
  ids: (string | null | undefined)[];
  children?: string;
}

const distinct = (ids: CompareProps["ids"]): string[] => [...new Set(ids.filter(isPresent))];
const fits = ({ length }: string[]): boolean => length >= LEAST_COMPARED && length <= MOST_COMPARED;

/** For ticked runs. With too few or too many, it is disabled and says how many it takes. */
export function CompareButton({ ids, look, children = "Compare" }: CompareProps & { look?: ButtonLook }): ReactNode {
  const runs = distinct(ids);
  return fits(runs) ? (
    <Link className={buttonClass(look)} href={compareHref(runs)}>
      <GitCompareArrows size={14} aria-hidden />
      {children}
    </Link>
  ) : (
    <Button look={look} icon={GitCompareArrows} disabled>
      Compare {LEAST_COMPARED} to {MOST_COMPARED}
    </Button>
  );
}

/** For a row or a sentence. It is left out where there is nothing to compare. */
export function CompareLink({ ids, children = "Compare" }: CompareProps): ReactNode {
  const runs = distinct(ids);
  return (
    fits(runs) && (
      <Link className="link whitespace-nowrap print:hidden" href={compareHref(runs)}>
        {children}
      </Link>
    )
  );
}
