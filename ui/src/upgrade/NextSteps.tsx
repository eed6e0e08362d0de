import { ArrowRightLeft, RefreshCw, RotateCw, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { InventoryQuery, NotDelta, UpgradeStatus } from "../api/types";
import { ToneIcon } from "../components/Badges";
import { Button } from "../components/Button";
import { useWizard } from "../convert/WizardProvider";
import { ProviderBadge } from "../inventory/marks";
import { EVERYTHING } from "../inventory/query";
import { ALL_MATCHES } from "../inventory/selection";
import { useOperations, verificationOf } from "../operations/OperationsProvider";
import type { Tone } from "../text/labels";
import { count, number } from "../text/quantities";
import { useUpgrade } from "./UpgradeProvider";

function upgradedAnd(state: "drifted" | "lacking"): InventoryQuery {
  return { ...EVERYTHING, filters: { upgrade: [state] } };
}

/** What can be done about the upgraded objects. */
export function NextSteps({ connection, status }: { connection: string; status: UpgradeStatus }): ReactNode {
  const { openFollowUp } = useOperations();
  const { startWith } = useUpgrade();
  const { objects, verified, drifted, lacking_access: lacking, not_delta } = status;
  return (
    <div className="next-steps">
      <Step
        tone={verified === objects.upgraded ? "done" : "waiting"}
        title={`${number(verified)} of ${number(objects.upgraded)} verified`}
      >
        <p className="muted">
          Verifying compares columns and exact row counts with the source, and finds drift.
        </p>
        <Button icon={ShieldCheck} onPress={() => openFollowUp(verificationOf(connection))}>
          Verify again…
        </Button>
      </Step>
      {drifted > 0 && (
        <Step tone="warning" title={`${count(drifted, "object")} drifted`}>
          <p className="muted">Source and target differ. A target that was written to is never replaced.</p>
          <Button
            icon={RefreshCw}
            onPress={() => startWith(upgradedAnd("drifted"), ALL_MATCHES, { sync_again: true })}
          >
            Sync again…
          </Button>
        </Step>
      )}
      {lacking > 0 && (
        <Step tone="warning" title={`${count(lacking, "object")} upgraded in part`}>
          <p className="muted">A grant, an owner or a marker could not be applied.</p>
          <Button icon={RotateCw} onPress={() => startWith(upgradedAnd("lacking"), ALL_MATCHES)}>
            Retry grants…
          </Button>
        </Step>
      )}
      {not_delta.length > 0 && <ConvertOffer tables={not_delta} />}
    </div>
  );
}

function Step({ tone, title, children }: { tone: Tone; title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title}>
      <h2 className="row minor">
        <ToneIcon tone={tone} /> {title}
      </h2>
      {children}
    </section>
  );
}

function ConvertOffer({ tables }: { tables: NotDelta[] }): ReactNode {
  const { stage, convertToDelta } = useWizard();
  const convertible = tables.filter((table) => table.converts_from !== null).length;
  const formats = new Map<string, number>();
  for (const { format } of tables) formats.set(format, (formats.get(format) ?? 0) + 1);
  return (
    <Step tone="neutral" title={`${count(tables.length, "table")} not in Delta`}>
      <ul className="row wrap formats">
        {[...formats].map(([format, times]) => (
          <li key={format} className="row">
            <ProviderBadge provider={format} /> {number(times)}
          </li>
        ))}
      </ul>
      {convertible < tables.length && (
        <p className="muted">{number(tables.length - convertible)} of them cannot be converted in place.</p>
      )}
      {convertible > 0 && (
        <Button icon={ArrowRightLeft} isDisabled={stage === "run"} onPress={() => convertToDelta(tables)}>
          {`Convert ${number(convertible)} to Delta…`}
        </Button>
      )}
      {stage === "run" && <small>Another conversion is running.</small>}
    </Step>
  );
}
