import type { ReactNode } from "react";
import type { Inspection } from "../../api/types";
import { Button } from "../../components/Button";
import { CautionLines } from "../../components/CautionLines";
import { Statement } from "../../components/Statement";
import { Explained } from "../../glossary/Explained";
import { useLeaving } from "../useLeaving";

export function MaintenanceTab({ inspection }: { inspection: Inspection }): ReactNode {
  const { maintenance } = inspection;
  const { maintain } = useLeaving();
  return (
    <div className="detail">
      <p className="muted">
        {maintenance.some(({ can_run }) => can_run)
          ? "Each runs on the warehouse as a plan that you review first. None changes a row."
          : "These are this table’s statements, to copy and run yourself. None changes a row."}
      </p>
      {maintenance.map(({ action, label, explanation, statement, cautions, can_run }) => (
        <section key={action} className="card maintenance-option" aria-label={label}>
          <header className="row">
            <div className="grow">
              <h3>{label}</h3>
              <p className="muted">
                <Explained text={explanation} />
              </p>
            </div>
            {can_run && (
              <Button aria-label={`${label}…`} onPress={() => maintain(inspection, action)}>
                Review plan…
              </Button>
            )}
          </header>
          <Statement label={label} sql={statement} />
          <CautionLines cautions={cautions} />
        </section>
      ))}
    </div>
  );
}
