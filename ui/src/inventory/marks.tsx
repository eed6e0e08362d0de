import { Database, Eye, type LucideIcon, Server, SquareFunction, Table2 } from "lucide-react";
import type { ReactNode } from "react";
import type { InventoryRow, ObjectKind, Readiness, TableFormat } from "../api/types";
import { FormatBadge, StatusMark } from "../components/Badges";
import { Message } from "../components/Message";
import { FORMATS, type Tone } from "../text/labels";

export const KINDS: Record<ObjectKind, { label: string; icon: LucideIcon }> = {
  schema: { label: "Schema", icon: Database },
  table: { label: "Table", icon: Table2 },
  view: { label: "View", icon: Eye },
  function: { label: "Function", icon: SquareFunction },
  cluster: { label: "Cluster", icon: Server },
};

export const STATUS_TONES: Record<Readiness, Tone> = {
  ready: "done",
  blocked: "failed",
  skipped: "neutral",
  unmapped: "warning",
  upgraded: "done",
  removed: "waiting",
};

export function KindIcon({ kind }: { kind: ObjectKind }): ReactNode {
  const { label, icon: Icon } = KINDS[kind];
  return (
    <span className="kind" role="img" aria-label={label} title={label}>
      <Icon />
    </span>
  );
}

export function RowStatus({ row }: { row: InventoryRow }): ReactNode {
  return <StatusMark mark={{ label: row.status_label, tone: STATUS_TONES[row.status] }} />;
}

/** A metastore can name any provider, and only the table formats have a colour. */
export function ProviderBadge({ provider }: { provider: string }): ReactNode {
  return Object.hasOwn(FORMATS, provider) ? (
    <FormatBadge format={provider as TableFormat} />
  ) : (
    <span className="badge other clip" title={provider}>
      {provider}
    </span>
  );
}

export function Unknown({ why }: { why?: string | null }): ReactNode {
  return (
    <span className="muted">
      Unknown
      {why && (
        <>
          : <Message text={why} />
        </>
      )}
    </span>
  );
}
