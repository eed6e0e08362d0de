import { FileX, Rows3 } from "lucide-react";
import type { ReactNode } from "react";
import type { Inspection, RowSample } from "../../api/types";
import { Button } from "../../components/Button";
import { Empty, Loading, ProblemNotice } from "../../components/Notices";
import { count, number } from "../../text/quantities";
import { isOnDatabricks } from "../tableRefs";
import type { Sample } from "../useSample";

const FEW = 50;
const MANY = 500;

export function RowsTab({ inspection, sample }: { inspection: Inspection; sample: Sample }): ReactNode {
  const { state, version_word: word } = inspection;
  const { data, limit, loading, problem, reload, ask } = sample;
  if (state.missing_files && !state.is_current) {
    return (
      <Empty icon={FileX} title={`The rows of this ${word} cannot be read`}>
        It used {count(state.missing_files, "file")} that the folder no longer holds.
      </Empty>
    );
  }
  if (limit === null) {
    const action = <Button variant="primary" onPress={() => ask(FEW)}>{`Read ${FEW} rows`}</Button>;
    return (
      <Empty icon={Rows3} title="No rows have been read" action={action}>
        {isOnDatabricks(inspection)
          ? "A sample runs a query on the warehouse, and starts it if it is stopped."
          : `A sample opens the data files${state.is_current ? "" : ` of ${word} ${state.version}`}. Nothing is written.`}
      </Empty>
    );
  }
  if (problem) return <ProblemNotice title="The rows could not be read" problem={problem} onRetry={reload} />;
  if (!data) return <Loading>Reading the rows…</Loading>;

  const shown = data.rows.length;
  const mayHaveMore = shown >= (loading ? FEW : limit) && shown !== state.rows;
  const total = state.rows === null ? "" : ` of ${number(state.rows)}`;
  return (
    <>
      <div className="toolbar sample-tools">
        <small className="grow" role="status">
          {mayHaveMore ? `${number(shown)}${total} rows, in no set order` : count(shown, "row")}
        </small>
        {mayHaveMore && shown < MANY && (
          <Button variant="quiet" isPending={loading} onPress={() => ask(MANY)}>{`Read ${MANY} rows`}</Button>
        )}
      </div>
      <SampleTable sample={data} />
    </>
  );
}

function SampleTable({ sample: { columns, rows } }: { sample: RowSample }): ReactNode {
  return (
    <div className="sample" tabIndex={0} role="region" aria-label="Sample of rows">
      <table>
        <thead>
          <tr>
            <td />
            {columns.map((name, index) => (
              <th key={index} scope="col" title={name}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((values, row) => (
            <tr key={row}>
              <th scope="row">{row + 1}</th>
              {values.map((value, index) => (
                <td key={index} title={value ?? undefined}>
                  {value ?? <span className="null">null</span>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
