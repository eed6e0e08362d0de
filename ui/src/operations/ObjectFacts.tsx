/** What a task says about a catalog's object. Each part goes inside `Facts`. */

import { type ReactNode, useMemo } from "react";
import type { AccessChange, Task } from "../api/types";
import { StatusMark } from "../components/Badges";
import { Capped } from "../components/Capped";
import { Copyable } from "../components/Copy";
import { Fact } from "../components/Layout";
import { Message } from "../components/Message";
import { Statement } from "../components/Statement";
import { TableLink } from "../inspector/TableLinks";
import { objectTable } from "../inspector/tableRefs";
import { ACCESS_EFFECTS } from "../text/labels";
import { bytes } from "../text/quantities";
import { type Span, sqlChanges } from "./sqlChanges";

export function ActionFacts({ task: { name, upgrade } }: { task: Task }): ReactNode {
  if (!upgrade) return null;
  const { action, target, bytes_to_copy: size } = upgrade;
  return (
    <>
      {action && (
        <Fact label="Action">
          <p>
            <strong>{action}</strong>
            {size !== null && `, ${bytes(size)}`}
          </p>
        </Fact>
      )}
      {target && target !== name && (
        <Fact label="Target">
          <Copyable text={target} what="the target's name" limit={120} />
        </Fact>
      )}
    </>
  );
}

export function ChangeFacts({ task: { upgrade, site, verdict } }: { task: Task }): ReactNode {
  if (!upgrade) return null;
  const { sql_before: before, sql_after: after, uses, access } = upgrade;
  return (
    <>
      {before !== null && after !== null && before !== after ? (
        <SqlChange before={before} after={after} />
      ) : (
        (after ?? before) && (
          <Fact label="SQL">
            <Statement label="SQL" sql={after ?? before ?? ""} />
          </Fact>
        )
      )}
      {uses.length > 0 && (
        <Fact label="Uses">
          <Capped items={uses} limit={6}>
            {(shown) => (
              <ul className="pairs">
                {shown.map(({ name, id, is_upgraded }, index) => (
                  <li key={index}>
                    <TableLink table={site && objectTable(site.connection, id, name)} name={name} />
                    <small>{is_upgraded ? "Upgraded already" : id === null && "Not in the inventory"}</small>
                  </li>
                ))}
              </ul>
            )}
          </Capped>
        </Fact>
      )}
      {access.length > 0 && (
        <Fact label={verdict.state === "ready" ? "Access" : "Access, if run"}>
          <AccessList changes={access} />
        </Fact>
      )}
    </>
  );
}

function SqlChange({ before, after }: { before: string; after: string }): ReactNode {
  const [old, current] = useMemo(() => sqlChanges(before, after), [before, after]);
  const marked = (spans: Span[], Mark: "del" | "ins"): ReactNode =>
    spans.map(({ text, isChanged }, index) => (isChanged ? <Mark key={index}>{text}</Mark> : text));
  return (
    <>
      <Fact label="SQL before">
        <Statement label="SQL before" sql={before}>
          {marked(old, "del")}
        </Statement>
      </Fact>
      <Fact label="SQL after">
        <Statement label="SQL after" sql={after}>
          {marked(current, "ins")}
        </Statement>
      </Fact>
    </>
  );
}

export function AccessList({ changes }: { changes: AccessChange[] }): ReactNode {
  return (
    <Capped items={changes} limit={8}>
      {(shown) => (
        <ul className="access-list">
          {shown.map(({ effect, principal, privilege, reason }, index) => (
            <li key={index}>
              <StatusMark mark={ACCESS_EFFECTS[effect]} />
              <div>
                {principal} <span className="badge other">{privilege}</span>
                {reason && (
                  <p className="muted">
                    <Message text={reason} />
                  </p>
                )}
              </div>
            </li>
          ))}
        </ul>
      )}
    </Capped>
  );
}
