import { FileInput } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { inventoryApi } from "../../api/inventory";
import type { BlockerCause, Task } from "../../api/types";
import { ToneIcon } from "../../components/Badges";
import { Button } from "../../components/Button";
import { Capped } from "../../components/Capped";
import { Message } from "../../components/Message";
import { Section } from "../../components/Section";
import { useAnnounce } from "../../components/Toasts";
import { useCrawls } from "../../crawl/CrawlProvider";
import { TableLink } from "../../inspector/TableLinks";
import { hiveTable } from "../../inspector/tableRefs";
import { KindIcon } from "../../inventory/marks";
import { AccessList } from "../../operations/ObjectFacts";
import { BLOCKER_CAUSES, withoutOptions } from "../../text/labels";
import { count, number } from "../../text/quantities";
import { type Blocked, type BlockerGroup, groupBlockers, isWidening, nameInMapping } from "../blockers";
import { AcceptFewerRows, AcceptWidening, CredentialSelect, SupplySql, takesOtherSql } from "../Fixes";
import { RemedyLink } from "../RemedyLink";
import { withMembers } from "../request";
import { useUpgrade } from "../UpgradeProvider";
import { usePlanning } from "../usePlanning";

export function BlockerSection({ tasks }: { tasks: Task[] }): ReactNode {
  const groups = useMemo(() => groupBlockers(tasks), [tasks]);
  return (
    <Section
      title="Blockers"
      tally={groups.length > 0 && count(groups.length, "cause")}
      purpose="Blocked objects wait for a later run. Everything else can go now."
    >
      {groups.length === 0 && <p className="nothing muted">Nothing in the selection is blocked.</p>}
      {groups.map((group) => (
        <Cause key={group.cause} group={group} />
      ))}
    </Section>
  );
}

function Cause({ group }: { group: BlockerGroup }): ReactNode {
  const { cause, objects, remedy } = group;
  return (
    <section className="cause" aria-label={BLOCKER_CAUSES[cause]}>
      <header>
        <ToneIcon tone="warning" />
        <div className="grow">
          <h3>
            {BLOCKER_CAUSES[cause]} <small>{number(objects.length)}</small>
          </h3>
          {remedy && (
            <p className="muted">
              <Message text={withoutOptions(remedy)} />
            </p>
          )}
        </div>
        <CauseFix group={group} />
      </header>
      <Capped items={objects} limit={4}>
        {(shown) => (
          <ul>
            {shown.map((object) => (
              <BlockedLine key={object.facts.id} cause={cause} object={object} withRemedy={!remedy} />
            ))}
          </ul>
        )}
      </Capped>
    </section>
  );
}

function CauseFix({ group: { cause, objects } }: { group: BlockerGroup }): ReactNode {
  const { options, setOptions } = useUpgrade();
  const { connection, after } = usePlanning();
  const { refresh } = useCrawls();
  const announce = useAnnounce();
  const [first] = objects;

  async function importMounts(): Promise<string | null> {
    const held = await after(inventoryApi.importMounts(connection));
    refresh();
    return held === null ? null : `Imported ${count(held, "mount")}`;
  }
  function acceptAll(): void {
    const ids = objects.map(({ facts }) => facts.id);
    setOptions({ accepted: withMembers(options.accepted, ids, true) });
  }
  return (
    <>
      {isWidening(cause) && objects.length > 1 && (
        <Button onPress={acceptAll}>{`Accept all ${number(objects.length)}`}</Button>
      )}
      {cause === "no_external_location" && <CredentialSelect label="Create the missing locations" />}
      {cause === "consent" && <AcceptFewerRows />}
      {cause === "unknown_mount" && (
        <Button icon={FileInput} onPress={() => announce(importMounts())}>
          Import mounts…
        </Button>
      )}
      <RemedyLink
        cause={cause}
        nameInMapping={first && objects.length === 1 ? nameInMapping(first.name, first.facts) : undefined}
      />
    </>
  );
}

interface BlockedLineProps {
  cause: BlockerCause;
  object: Blocked;
  withRemedy: boolean;
}

function BlockedLine({ cause, object: { name, facts, blockers }, withRemedy }: BlockedLineProps): ReactNode {
  const { connection } = usePlanning();
  return (
    <li className="object-line">
      <KindIcon kind={facts.kind} />
      <TableLink table={hiveTable(connection, facts.kind, name)} name={name} />
      <div>
        {blockers.map(({ message, remedy }, index) => (
          <p key={index}>
            <Message text={message} />{" "}
            {withRemedy && (
              <span className="muted">
                <Message text={withoutOptions(remedy)} />
              </span>
            )}
          </p>
        ))}
        {isWidening(cause) && (
          <AccessList changes={facts.access.filter(({ effect }) => effect === "gained")} />
        )}
      </div>
      {isWidening(cause) && <AcceptWidening name={name} facts={facts} />}
      {takesOtherSql(cause, facts) && <SupplySql name={name} id={facts.id} original={facts.sql_before} />}
    </li>
  );
}
