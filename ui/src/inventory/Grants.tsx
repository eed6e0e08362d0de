import type { ReactNode } from "react";
import type { Grant, WideGrants, WideSecurable } from "../api/types";
import { Capped } from "../components/Capped";
import { Dialog } from "../components/Dialog";
import { Fact, Facts } from "../components/Layout";
import { Unknown } from "./marks";

const SECURABLES: Record<WideSecurable, string> = {
  catalog: "The catalog",
  any_file: "Any file",
  anonymous_function: "Anonymous functions",
};

/** Null grants are unknown, which is not the same as none. */
export function GrantList({ grants, why }: { grants: Grant[] | null; why?: string | null }): ReactNode {
  if (!grants) return <Unknown why={why} />;
  if (grants.length === 0) return <span className="muted">None</span>;
  const byPrincipal = new Map<string, Grant[]>();
  for (const grant of grants)
    byPrincipal.set(grant.principal, [...(byPrincipal.get(grant.principal) ?? []), grant]);
  const isDenied = ([, held]: [string, Grant[]]): number => Number(held.some((grant) => grant.is_denial));
  return (
    <Capped items={[...byPrincipal].sort((a, b) => isDenied(b) - isDenied(a))} limit={10}>
      {(shown) => (
        <ul className="grants">
          {shown.map(([principal, held]) => (
            <li key={principal}>
              <span className="principal">{principal}</span>
              <span className="row wrap">
                {held.map(({ action, is_denial }, index) => (
                  <span key={index} className={is_denial ? "badge denial" : "badge other"}>
                    {is_denial ? `DENY ${action}` : action}
                  </span>
                ))}
              </span>
            </li>
          ))}
        </ul>
      )}
    </Capped>
  );
}

export function WideGrantsDialog({
  wideGrants,
  onClose,
}: {
  wideGrants: WideGrants[];
  onClose: () => void;
}): ReactNode {
  return (
    <Dialog title="Catalog grants" onClose={onClose}>
      <div className="dialog-body stack">
        <p className="muted">These grants are on the whole metastore, not on one object.</p>
        <Facts>
          {wideGrants.map(({ on, grants }) => (
            <Fact key={on} label={SECURABLES[on]}>
              <GrantList grants={grants} />
            </Fact>
          ))}
        </Facts>
      </div>
    </Dialog>
  );
}
