import type { ReactNode } from "react";
import type { GrantCount, ObjectRow } from "../../api/types";
import { ToneIcon } from "../../components/Badges";
import type { Column } from "../../components/Grid";
import { Message } from "../../components/Message";
import { ObjectName } from "../../inventory/columns";
import { KINDS, Unknown } from "../../inventory/marks";
import { withoutOptions } from "../../text/labels";
import { bytes } from "../../text/quantities";
import { FATES } from "../SideFigures";
import { StageMark } from "../stages";

interface Setting {
  width: number;
  isRollUp: boolean;
  /** The fate that the rows are filtered by. Their grants then take the place of their failures. */
  fate: string | undefined;
  fates: GrantCount[];
}

/** From this many pixels on there is room for the size. */
const WIDE = 1050;

export function clipped(text: string | null): ReactNode {
  return (
    <span className="clip" title={text ?? undefined}>
      {text}
    </span>
  );
}

export function objectColumns({ width, isRollUp, fate, fates }: Setting): Column<ObjectRow>[] {
  const columns: (Column<ObjectRow> | false)[] = [
    isRollUp && { header: "Workspace", width: "128px", cell: ({ connection }) => clipped(connection) },
    { header: "Type", width: isRollUp ? "72px" : "88px", cell: ({ kind }) => KINDS[kind].label },
    { header: "Id", width: "minmax(0, 3fr)", cell: (row) => <ObjectName object={row} /> },
    {
      header: "Migrated",
      width: "72px",
      cell: (row) => (row.is_migrated ? "Yes" : <span className="muted">No</span>),
    },
    { header: "Stage", width: "108px", cell: ({ stage }) => <StageMark stage={stage} /> },
    { header: "Target", width: "minmax(0, 3fr)", cell: target },
    width >= WIDE && { header: "Size", width: "92px", numeric: true, cell: size },
    fate === undefined
      ? { header: "Failures", width: "minmax(0, 4fr)", cell: failures }
      : { header: "Grants", width: "minmax(0, 4fr)", cell: (row) => grants(row, fate, fates) },
  ];
  return columns.filter((column) => column !== false);
}

function target({ target: name, is_migrated }: ObjectRow): ReactNode {
  return (
    <code className={is_migrated ? "clip" : "clip muted"} title={name ?? undefined}>
      {name}
    </code>
  );
}

function size(row: ObjectRow): ReactNode {
  if (row.kind !== "table") return null;
  return row.bytes === null ? <Unknown /> : bytes(row.bytes);
}

function failures({ failures: all }: ObjectRow): ReactNode {
  const [first, ...others] = all;
  if (!first) return null;
  const whole = all.map(({ message, remedy }) => `${message}\n${withoutOptions(remedy)}`).join("\n\n");
  return (
    <>
      <span className="clip" title={whole}>
        <Message text={first.message} />
      </span>
      {others.length > 0 && <small title={whole}>+{others.length}</small>}
    </>
  );
}

/** Those of the fate that was asked for come first. */
function grants(row: ObjectRow, wanted: string, fates: GrantCount[]): ReactNode {
  const ordered = [...row.grants].sort((a, b) => Number(b.fate === wanted) - Number(a.fate === wanted));
  const labelOf = (fate: string): string => fates.find((one) => one.fate === fate)?.label ?? fate;
  return (
    <span
      className="clip fates"
      title={ordered.map(({ grant, fate }) => `${grant}: ${labelOf(fate)}`).join("\n")}
    >
      {ordered.map(({ grant, fate }, index) => (
        <span key={index} className={fate === wanted ? "status" : "status muted"}>
          <ToneIcon tone={FATES[fate].tone} />
          {fate === wanted ? grant : `${grant} (${labelOf(fate).toLowerCase()})`}
        </span>
      ))}
    </span>
  );
}
