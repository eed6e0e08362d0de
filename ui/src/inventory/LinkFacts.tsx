import type { ReactNode } from "react";
import type { ObjectDetail, ObjectLink } from "../api/types";
import { Capped } from "../components/Capped";
import { Fact } from "../components/Layout";
import { RowLink } from "../inspector/TableLinks";
import { objectTable } from "../inspector/tableRefs";

interface LinkFactsProps {
  connection: string;
  detail: ObjectDetail;
  onOpen: (id: string) => void;
}

/** What an object's SQL uses, and whose SQL uses it. */
export function LinkFacts({ connection, detail, onOpen }: LinkFactsProps): ReactNode {
  const line = ({ name, id, status_label }: ObjectLink, index: number): ReactNode => (
    <li key={index}>
      {id === null ? (
        <code>{name}</code>
      ) : (
        <span className="row">
          <button className="link" aria-label={`Open ${name}`} onClick={() => onOpen(id)}>
            <code>{name}</code>
          </button>
          <RowLink standsAlone table={objectTable(connection, id, name)} name={name} />
        </span>
      )}
      <small>{status_label ?? "Not in the inventory"}</small>
    </li>
  );
  const fact = (label: string, links: ObjectLink[]): ReactNode =>
    links.length > 0 && (
      <Fact label={label}>
        <Capped items={links} limit={6}>
          {(shown) => <ul className="pairs">{shown.map(line)}</ul>}
        </Capped>
      </Fact>
    );
  return (
    <>
      {fact("Uses", detail.reads)}
      {fact("Used by", detail.read_by)}
    </>
  );
}
