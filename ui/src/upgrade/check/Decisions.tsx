import type { ReactNode } from "react";
import type { Task } from "../../api/types";
import { Capped } from "../../components/Capped";
import { Section } from "../../components/Section";
import { TableLink } from "../../inspector/TableLinks";
import { hiveTable } from "../../inspector/tableRefs";
import { KindIcon } from "../../inventory/marks";
import { AccessList } from "../../operations/ObjectFacts";
import { AcceptFewerRows, AcceptWidening, SupplySql } from "../Fixes";
import { useUpgrade } from "../UpgradeProvider";
import { usePlanning } from "../usePlanning";

/** A blocker that was lifted leaves the list of blockers, so its answer is kept in view here. */
export function Decisions({ tasks }: { tasks: Task[] }): ReactNode {
  const { options } = useUpgrade();
  const accepted = new Set(options.accepted);
  const { connection, settings } = usePlanning();
  const queries = settings.data?.view_sql ?? {};
  const decided = tasks.flatMap(({ name, upgrade: facts }) =>
    facts && (accepted.has(facts.id) || Object.hasOwn(queries, facts.id)) ? { name, facts } : [],
  );
  if (decided.length === 0 && !options.accept_fewer_rows) return null;
  return (
    <Section title="Your decisions" purpose="Each can be taken back until the object is upgraded.">
      {options.accept_fewer_rows && <AcceptFewerRows />}
      <div className="cause" hidden={decided.length === 0}>
        <Capped items={decided} limit={4}>
          {(shown) => (
            <ul>
              {shown.map(({ name, facts }) => (
                <li key={facts.id} className="object-line">
                  <KindIcon kind={facts.kind} />
                  <TableLink table={hiveTable(connection, facts.kind, name)} name={name} />
                  <div>
                    {Object.hasOwn(queries, facts.id) && (
                      <p>It is created from the query that you supplied.</p>
                    )}
                    <AccessList changes={facts.access.filter(({ effect }) => effect === "gained")} />
                  </div>
                  <div className="row">
                    {accepted.has(facts.id) && <AcceptWidening name={name} facts={facts} />}
                    {Object.hasOwn(queries, facts.id) && (
                      <SupplySql name={name} id={facts.id} original={null} />
                    )}
                  </div>
                </li>
              ))}
            </ul>
          )}
        </Capped>
      </div>
    </Section>
  );
}
