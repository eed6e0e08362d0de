import { History } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Inspection, TableVersion } from "../../api/types";
import { StatusMark } from "../../components/Badges";
import { type Column, Grid } from "../../components/Grid";
import { Empty } from "../../components/Notices";
import { Explained } from "../../glossary/Explained";
import { count, dateTime, number } from "../../text/quantities";
import { Amount } from "../Amount";
import type { Reading } from "../useInspection";
import { capitalised, CHANGE_FILES } from "../words";

/** Of a character of an id, in pixels. */
const DIGIT_WIDTH = 7.3;

export function TimelineTab({
  inspection,
  reading,
}: {
  inspection: Inspection;
  reading: Reading;
}): ReactNode {
  const { timeline, timeline_note, version_word: word, state, format } = inspection;
  const shownAt = timeline.findIndex(({ id }) => id === state.version);
  const [active, setActive] = useState(Math.max(0, shownAt));
  const longestId = useMemo(() => Math.max(0, ...timeline.map(({ id }) => id.length)), [timeline]);
  const hasTotals = useMemo(() => timeline.some(({ files, rows }) => (files ?? rows) !== null), [timeline]);
  if (timeline.length === 0) {
    const why =
      format === "PARQUET"
        ? "Plain Parquet keeps no versions: the table is whatever files its folder holds now."
        : "Nothing has been committed to this table.";
    return (
      <Empty icon={History} title="No timeline">
        {timeline_note ?? why}
      </Empty>
    );
  }

  const columns: (Column<TableVersion> | false)[] = [
    {
      header: capitalised(word),
      width: `${Math.max(92, 50 + longestId * DIGIT_WIDTH)}px`,
      cell: ({ id, can_open }) => (
        <>
          <span className="version-dot" data-shown={id === state.version} />
          <code className={can_open ? undefined : "muted"}>{id}</code>
        </>
      ),
    },
    { header: "Operation", width: "minmax(0, 1fr)", cell: (version) => <Operation version={version} /> },
    {
      header: "Files changed",
      width: "148px",
      numeric: true,
      cell: (version) => (
        <div className="two-lines">
          <Change added={version.files_added} removed={version.files_removed} />
          {Boolean(version.change_files_added) && (
            <small>
              +{count(version.change_files_added ?? 0, CHANGE_FILES[format].toLowerCase().slice(0, -1))}
            </small>
          )}
        </div>
      ),
    },
    {
      header: "Rows changed",
      width: "168px",
      numeric: true,
      cell: ({ rows_added, rows_removed }) => <Change added={rows_added} removed={rows_removed} />,
    },
    hasTotals && {
      header: "Files",
      width: "76px",
      numeric: true,
      cell: ({ files }) => <Amount of={files} />,
    },
    hasTotals && { header: "Rows", width: "116px", numeric: true, cell: ({ rows }) => <Amount of={rows} /> },
  ];
  return (
    <div className="versions">
      <Grid
        label="Timeline"
        rows={timeline}
        rowHeight={46}
        columns={columns.filter((column) => column !== false)}
        active={Math.min(active, timeline.length - 1)}
        onActivate={setActive}
        onPress={({ id, is_current, can_open }) =>
          can_open &&
          (id !== state.version || reading.problem) &&
          reading.choose({ version: is_current ? null : id })
        }
        isSelected={({ id }) => id === state.version}
      />
      <p className="caption footnote">
        <Explained
          text={`Pick any ${word} to see its schema, rows and files in the other tabs. A dash means that a figure is not recorded. ${timeline_note ?? ""}`}
        />
      </p>
    </div>
  );
}

function Operation({ version }: { version: TableVersion }): ReactNode {
  const { operation, at, writer, marks, is_current, can_open, missing_files } = version;
  const origin = [at && dateTime(at), writer].filter(Boolean).join(" · ");
  return (
    <div className="two-lines grow">
      <div className="row">
        <span className="clip" title={operation}>
          {operation}
        </span>
        {is_current && <span className="badge tone-running">Current</span>}
        {marks.map((mark) => (
          <span key={mark} className="badge other clip" title={mark}>
            {mark}
          </span>
        ))}
        {!can_open && <StatusMark mark={{ tone: "neutral", label: "Cannot be opened" }} />}
        {Boolean(missing_files) && (
          <StatusMark mark={{ tone: "warning", label: `${count(missing_files ?? 0, "file")} gone` }} />
        )}
      </div>
      <small className="clip" title={origin}>
        {origin}
      </small>
    </div>
  );
}

function Change({ added, removed }: { added: number | null; removed: number | null }): ReactNode {
  if (added === null && removed === null) return <Amount of={null} />;
  if (added === 0 && removed === 0) return <span className="muted">0</span>;
  const part = (value: number | null, sign: string, tone: string, label: string): ReactNode =>
    value !== 0 && (
      <span className={value === null ? "muted" : tone} title={value === null ? `${label}: unknown` : label}>
        {sign}
        {value === null ? "?" : number(value)}
      </span>
    );
  return (
    <span>
      {part(added, "+", "tone-done", "Added")} {part(removed, "−", "tone-failed", "Removed")}
    </span>
  );
}
