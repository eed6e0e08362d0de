import { ChartColumn, Files } from "lucide-react";
import type { ReactNode } from "react";
import type { Inspection, ListedFile } from "../../api/types";
import { StatusMark } from "../../components/Badges";
import { Button } from "../../components/Button";
import { Empty } from "../../components/Notices";
import { Path } from "../../components/Path";
import { Section, Table } from "../../components/Section";
import { bytes, count, number } from "../../text/quantities";
import { Amount } from "../Amount";
import { isOnDatabricks } from "../tableRefs";
import type { Reading } from "../useInspection";
import { FILE_ROLES } from "../words";
import { Histogram, PartitionBars } from "./layoutCharts";

const LONG_LIST = 5000;

export function FilesTab({ inspection, reading }: { inspection: Inspection; reading: Reading }): ReactNode {
  const { layout, listed_files: listed, files, change_files } = inspection.state;
  if (files === 0 && listed.length === 0) {
    return (
      <Empty icon={Files} title="No data files">
        The table is empty at this version.
      </Empty>
    );
  }
  if (!layout) return <Unmeasured inspection={inspection} reading={reading} />;

  const total = (files ?? 0) + (change_files ?? 0);
  const isCut = listed.length < total;
  const hasChanges = listed.some(({ role }) => role !== "data");
  // On a warehouse, a longer list would cost another scan.
  const canListMore = isCut && !isOnDatabricks(inspection) && !reading.data?.request.list_limit;
  const listMore = canListMore && (
    <Button isDisabled={reading.loading} onPress={() => reading.choose({ list_limit: LONG_LIST })}>
      {total > LONG_LIST ? `List the first ${number(LONG_LIST)}` : "List all"}
    </Button>
  );
  const cells = (file: ListedFile): ReactNode[] => [
    <>
      <Path path={file.path} />
      {file.is_missing && <StatusMark mark={{ tone: "failed", label: "Missing" }} />}
    </>,
    ...(hasChanges ? [FILE_ROLES[file.role]] : []),
    <span className="figure">
      <Amount of={file.rows} />
    </span>,
    bytes(file.bytes),
  ];
  return (
    <div className="sections files">
      <Section
        title="File sizes"
        tally={`median ${bytes(layout.median_file_bytes)} · ${count(layout.small_files, "small file")}`}
      >
        <Histogram buckets={layout.histogram} />
      </Section>
      {layout.partitions.length > 0 && (
        <Section
          title="Partitions"
          tally={`${layout.partitions.length < layout.partition_count ? `the largest ${number(layout.partitions.length)} of ` : ""}${number(layout.partition_count)} · median ${bytes(layout.median_partition_bytes)}`}
        >
          <PartitionBars partitions={layout.partitions} />
        </Section>
      )}
      <Section
        title="Files"
        tally={isCut ? `${number(listed.length)} of ${number(total)}` : number(listed.length)}
        tools={listMore}
      >
        <Table
          headers={["Path", ...(hasChanges ? ["Holds"] : []), "Rows", "Size"]}
          rows={listed}
          cells={cells}
          empty="No file is listed."
        />
      </Section>
    </div>
  );
}

function Unmeasured({ inspection, reading }: { inspection: Inspection; reading: Reading }): ReactNode {
  if (reading.data?.request.measure) {
    return (
      <Empty icon={ChartColumn} title="The files’ sizes are unknown">
        {inspection.gaps.join(" ")}
      </Empty>
    );
  }
  const action = (
    <Button variant="primary" isPending={reading.loading} onPress={() => reading.choose({ measure: true })}>
      Measure the files
    </Button>
  );
  return (
    <Empty icon={ChartColumn} title="The files have not been measured" action={action}>
      A warehouse tells each file’s size only through a query that scans the table.
    </Empty>
  );
}
