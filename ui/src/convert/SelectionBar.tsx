import { ArrowRight, Lightbulb } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { TableSummary } from "../api/types";
import { Button } from "../components/Button";
import { Select } from "../components/Fields";
import { Footer } from "../components/Layout";
import { useShortcut } from "../shell/shortcuts";
import { ALL_FORMATS, FORMATS } from "../text/labels";
import { bytes, count, number, sum } from "../text/quantities";
import { AdviceDialog } from "./advice/AdviceDialog";
import { pick } from "./picks";
import { inGroup, isEligible } from "./tableFilter";
import { useWizard } from "./WizardProvider";

export function SelectionBar({
  tables,
  shown,
}: {
  tables: TableSummary[];
  shown: TableSummary[];
}): ReactNode {
  const { picks, change } = useWizard();
  const [isAsking, setAsking] = useState(false);
  const picked = inGroup(tables, "picked", picks);
  const eligible = shown.filter(isEligible);
  const hidden = picks.size - inGroup(shown, "picked", picks).length;
  const review = (): void => change({ reviewing: picks.size > 0, picks });
  useShortcut({ key: "Enter", command: true }, review);

  const targets = ALL_FORMATS.flatMap((format) => {
    const able = picked.filter((table) => table.targets.includes(format)).length;
    const share = able < picked.length ? ` (${number(able)} of ${number(picked.length)} can)` : "";
    return able > 0 ? [[format, FORMATS[format] + share] as const] : [];
  });
  const sizeKnown = picked.every((table) => table.bytes !== null);
  const summary = (
    <>
      <strong role="status">
        {picks.size > 0 ? `${count(picks.size, "table")} selected` : "No tables selected"}
      </strong>
      {picks.size > 0 && (
        <span className="muted clip">
          {sizeKnown && bytes(sum(picked, (table) => table.bytes))}
          {hidden > 0 && ` (${number(hidden)} not in view)`}
        </span>
      )}
      {eligible.some((table) => !picks.has(table.fqn)) && (
        <Button variant="quiet" onPress={() => change({ picks: pick(picks, eligible), reviewing: false })}>
          {`Select all ${number(eligible.length)}`}
        </Button>
      )}
      {picks.size > 0 && (
        <Button variant="quiet" onPress={() => change({ picks: new Map() })}>
          Clear
        </Button>
      )}
    </>
  );
  return (
    <Footer start={summary}>
      {isAsking && <AdviceDialog tables={picked} onClose={() => setAsking(false)} />}
      <Button icon={Lightbulb} isDisabled={picks.size === 0} onPress={() => setAsking(true)}>
        Which format?
      </Button>
      <Select
        label="Target for the whole selection"
        value=""
        disabled={picks.size === 0}
        choices={[["", "Convert all to…"], ...targets]}
        onChange={(to) => to && change({ picks: pick(picks, picked, to) })}
      />
      <Button variant="primary" isDisabled={picks.size === 0} onPress={review}>
        Review plan <ArrowRight />
      </Button>
    </Footer>
  );
}
