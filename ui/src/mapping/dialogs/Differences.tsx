import { Info } from "lucide-react";
import type { ReactNode } from "react";
import type { MappingDiff } from "../../api/types";
import { Message } from "../../components/Message";
import { count, number } from "../../text/quantities";

export function sizeOf({ added, changed, removed }: MappingDiff): number {
  return added + changed + removed;
}

/** Such as `2 added, 1 removed`. */
export function tally(diff: MappingDiff): string {
  const kinds = (["added", "changed", "removed"] as const).filter((kind) => diff[kind] > 0);
  return kinds.map((kind) => `${number(diff[kind])} ${kind}`).join(", ") || "No changes";
}

/** The text before, within and after the stretch in which it differs from another, in whole words. */
export function splitAtChange(text: string, other: string): [string, string, string] {
  const words = (whole: string): string[] => whole.split(/([.,/ ])/);
  const [ours, theirs] = [words(text), words(other)];
  const shortest = Math.min(ours.length, theirs.length);
  let head = 0;
  while (head < shortest && ours[head] === theirs[head]) head++;
  let tail = 0;
  while (tail < shortest - head && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const end = ours.length - tail;
  return [ours.slice(0, head).join(""), ours.slice(head, end).join(""), ours.slice(end).join("")];
}

interface VersionProps {
  text: string | null;
  other: string | null;
  mark: "del" | "ins" | "mark";
}

/** One version of a row, with what sets it apart from the other marked. */
export function Version({ text, other, mark: Mark }: VersionProps): ReactNode {
  if (text === null) return <span className="muted">Not mapped</span>;
  const [head, change, tail] = splitAtChange(text, other ?? "");
  return (
    <code>
      {head}
      {change && <Mark>{change}</Mark>}
      {tail}
    </code>
  );
}

export function Differences({ title, diff }: { title: string; diff: MappingDiff }): ReactNode {
  const unlisted = sizeOf(diff) - diff.rows.length;
  return (
    <section className="differences" aria-label={title}>
      <h3>
        {title} <small>{tally(diff)}</small>
      </h3>
      {diff.rows.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>Source</th>
              <th>Before</th>
              <th>After</th>
            </tr>
          </thead>
          <tbody>
            {diff.rows.map(({ source, before, after }, index) => (
              <tr key={index}>
                <td>
                  <code>{source}</code>
                </td>
                <td>
                  <Version text={before} other={after} mark="del" />
                </td>
                <td>
                  <Version text={after} other={before} mark="ins" />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {unlisted > 0 && <p className="caption">And {count(unlisted, "more row")}.</p>}
    </section>
  );
}

export function Notes({ notes }: { notes: string[] }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <ul className="mapping-notes" aria-label="Notes">
      {notes.map((note, index) => (
        <li key={index}>
          <Info />
          <Message text={note} />
        </li>
      ))}
    </ul>
  );
}
