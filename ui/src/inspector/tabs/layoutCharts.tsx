import type { CSSProperties, ReactNode } from "react";
import type { PartitionSize, SizeBucket } from "../../api/types";
import { Capped } from "../../components/Capped";
import { Path } from "../../components/Path";
import { bytes, count, number } from "../../text/quantities";

function extent(part: number, whole: number): CSSProperties {
  return { "--extent": whole > 0 ? part / whole : 0 } as CSSProperties;
}

export function Histogram({ buckets }: { buckets: SizeBucket[] }): ReactNode {
  const most = Math.max(...buckets.map(({ files }) => files));
  const small = buckets.filter(({ is_small }) => is_small).length;
  return (
    <div className="histogram">
      {small > 0 && (
        <small className="small-zone" style={{ width: `${(100 * small) / buckets.length}%` }}>
          Small files
        </small>
      )}
      <ol aria-label="Files by size">
        {buckets.map(({ label, files, bytes: size, is_small }) => (
          <li key={label} aria-label={`${label}: ${count(files, "file")}, ${bytes(size)}`}>
            <div className="plot">
              {files > 0 && <strong>{number(files)}</strong>}
              {files > 0 && <span className={is_small ? "bar small" : "bar"} style={extent(files, most)} />}
            </div>
            <span>{label}</span>
            <small>{files > 0 && bytes(size)}</small>
          </li>
        ))}
      </ol>
    </div>
  );
}

/** `partitions` has the largest first. */
export function PartitionBars({ partitions }: { partitions: PartitionSize[] }): ReactNode {
  const most = partitions[0]?.bytes ?? 0;
  return (
    <Capped items={partitions} limit={8}>
      {(shown) => (
        <ol className="partition-bars">
          {shown.map(({ name, files, rows, bytes: size }) => (
            <li key={name}>
              {name ? <Path path={name} /> : <span className="muted">Not partitioned</span>}
              <span className="bar" style={extent(size, most)} />
              <span>{bytes(size)}</span>
              <small>{count(files, "file")}</small>
              <small>{rows !== null && count(rows, "row")}</small>
            </li>
          ))}
        </ol>
      )}
    </Capped>
  );
}
