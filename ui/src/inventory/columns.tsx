import type { ReactNode } from "react";
import type { FacetValue, InventoryRow, InventorySort } from "../api/types";
import { StatusMark, ToneIcon } from "../components/Badges";
import { Message } from "../components/Message";
import { Path } from "../components/Path";
import { useConnections } from "../connections/ConnectionsProvider";
import { RowLink } from "../inspector/TableLinks";
import { hiveTable } from "../inspector/tableRefs";
import { bytes, count, sum } from "../text/quantities";
import {
  KindIcon,
  KINDS,
  ProviderBadge,
  RowStatus,
  Unknown,
  upgradeTrouble,
  verificationMark,
} from "./marks";

export interface InventoryColumn {
  sort: InventorySort;
  title: string;
  /** The pixels that it needs, and its share of those that are left over. */
  least: number;
  share?: number;
  numeric?: boolean;
  cell: (row: InventoryRow, blockerLabels: FacetValue[]) => ReactNode;
}

function clipped(text: string | null): ReactNode {
  return (
    <span className="clip" title={text ?? undefined}>
      {text}
    </span>
  );
}

const COLUMNS: InventoryColumn[] = [
  {
    sort: "name",
    title: "Name",
    least: 216,
    share: 4,
    cell: (row) => <ObjectName object={row} />,
  },
  { sort: "kind", title: "Type", least: 76, cell: ({ kind }) => KINDS[kind].label },
  { sort: "status", title: "Status", least: 108, cell: (row) => <RowStatus row={row} /> },
  { sort: "class", title: "Class", least: 168, cell: ({ class_label }) => clipped(class_label) },
  { sort: "route", title: "Route or reason", least: 168, share: 3, cell: routeOrReason },
  {
    sort: "format",
    title: "Format",
    least: 80,
    cell: ({ format }) => format && <ProviderBadge provider={format} />,
  },
  { sort: "storage", title: "Storage", least: 112, cell: ({ storage_label }) => clipped(storage_label) },
  {
    sort: "location",
    title: "Location",
    least: 176,
    share: 3,
    cell: ({ location }) => location && <Path path={location} />,
  },
  { sort: "owner", title: "Owner", least: 140, share: 1, cell: ({ owner }) => clipped(owner) },
  { sort: "size", title: "Size", least: 92, numeric: true, cell: size },
];

const BY_IMPORTANCE: InventorySort[] = [
  "name",
  "status",
  "route",
  "class",
  "size",
  "format",
  "location",
  "storage",
  "kind",
  "owner",
];

/** The most important columns that fit, in their usual order. The panel has whatever is left out. */
export function columnsFitting(width: number): InventoryColumn[] {
  const needed = (column: InventoryColumn): number =>
    sum(COLUMNS, (other) =>
      BY_IMPORTANCE.indexOf(other.sort) <= BY_IMPORTANCE.indexOf(column.sort) ? other.least : 0,
    );
  return COLUMNS.filter(
    (column) => column.sort === "name" || column.sort === "status" || needed(column) <= width,
  );
}

interface ObjectNameProps {
  /** Without a connection, it is in the current one. */
  object: Pick<InventoryRow, "kind" | "name"> & { connection?: string };
}

/** A long name gives up its schema before its own part. */
export function ObjectName({ object: { kind, name, connection } }: ObjectNameProps): ReactNode {
  const home = useConnections().current?.name;
  const within = connection ?? home;
  const ownStart = kind === "schema" || kind === "cluster" ? 0 : name.indexOf(".") + 1;
  return (
    <>
      <KindIcon kind={kind} />
      <code className="object-name" title={name}>
        {ownStart > 0 && <span className="clip muted">{name.slice(0, ownStart)}</span>}
        <span className="clip">{name.slice(ownStart)}</span>
      </code>
      {within && <RowLink table={hiveTable(within, kind, name)} name={name} />}
    </>
  );
}

function routeOrReason(row: InventoryRow, blockerLabels: FacetValue[]): ReactNode {
  const { status, route_label, reason, warnings, blockers } = row;
  const trouble = status === "ready" || status === "upgraded" ? upgradeTrouble(row) : null;
  if (trouble || (status === "upgraded" && row.kind !== "schema")) {
    return (
      <>
        {status === "upgraded" && <StatusMark mark={verificationMark(row)} />}
        <span className="clip muted" title={trouble ?? undefined}>
          {trouble && <Message text={trouble} />}
        </span>
      </>
    );
  }
  if (status !== "ready") {
    // A narrow column shows the blocker's label, since it would cut the sentence before its point.
    const label = blockerLabels.find(({ value }) => value === blockers[0]?.cause)?.label;
    return (
      <span className="why grow muted" title={reason}>
        {status === "blocked" && label && <span className="short clip">{label}</span>}
        <span className="clip">
          <Message text={reason} />
        </span>
      </span>
    );
  }
  return (
    <>
      <span className="clip" title={reason}>
        {route_label}
      </span>
      {warnings.length > 0 && (
        <span
          className="kind"
          role="img"
          aria-label={count(warnings.length, "warning")}
          title={warnings.join("\n")}
        >
          <ToneIcon tone="warning" />
        </span>
      )}
    </>
  );
}

function size(row: InventoryRow): ReactNode {
  if (row.kind !== "table") return null;
  return row.bytes === null ? <Unknown /> : bytes(row.bytes);
}
