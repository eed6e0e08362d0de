import { type ReactNode, useId } from "react";
import type { RowDiff, Side, UploadRequest } from "../../api/types";
import { ToneIcon } from "../../components/Badges";
import { Button } from "../../components/Button";
import { count, number } from "../../text/quantities";
import { Version } from "./Differences";

export type Choices = Omit<UploadRequest, "digest">;

/** Nobody chooses among more one by one. A choice for all covers the rest. */
const MOST_LISTED = 500;

interface ConflictsProps {
  rows: RowDiff[];
  /** How many still have no choice. */
  open: number;
  value: Choices;
  onChange: (choices: Choices) => void;
}

/** The rows that both sides changed, and whose version of each is kept. */
export function Conflicts({ rows, open, value, onChange }: ConflictsProps): ReactNode {
  const id = useId();
  const sides = new Map(Object.entries(value.choices));

  function choice({ source, before, after }: RowDiff, side: Side): ReactNode {
    const [text, other] = side === "ours" ? [before, after] : [after, before];
    return (
      <td>
        <label>
          <input
            type="radio"
            name={id + source}
            aria-label={`Keep ${side === "ours" ? "mine" : "theirs"} for ${source}`}
            checked={(sides.get(source) ?? value.prefer) === side}
            onChange={() => onChange({ ...value, choices: { ...value.choices, [source]: side } })}
          />
          <Version text={text} other={other} mark="mark" />
        </label>
      </td>
    );
  }
  return (
    <section className="differences" aria-label="Conflicts">
      <div className="row">
        <ToneIcon tone={open > 0 ? "warning" : "done"} />
        <h3 className="grow">
          {count(rows.length, "conflict")}{" "}
          <small>
            {open > 0 ? `Both sides changed these rows. ${number(open)} left to choose.` : "All chosen."}
          </small>
        </h3>
        <Button onPress={() => onChange({ choices: {}, prefer: "ours" })}>Keep all mine</Button>
        <Button onPress={() => onChange({ choices: {}, prefer: "theirs" })}>Keep all theirs</Button>
      </div>
      <table>
        <thead>
          <tr>
            <th>Source</th>
            <th>Mine</th>
            <th>Theirs</th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MOST_LISTED).map((row) => (
            <tr key={row.source}>
              <td>
                <code>{row.source}</code>
              </td>
              {choice(row, "ours")}
              {choice(row, "theirs")}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > MOST_LISTED && (
        <p className="caption">
          And {count(rows.length - MOST_LISTED, "more row")}, which a choice for all covers.
        </p>
      )}
    </section>
  );
}
