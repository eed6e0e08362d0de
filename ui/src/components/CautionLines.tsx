import type { ReactNode } from "react";
import { ToneIcon } from "./Badges";
import { explainedInTurn } from "../glossary/Explained";

export function CautionLines({ cautions, after }: { cautions: string[]; after?: string }): ReactNode {
  return explainedInTurn(cautions, after).map((caution, index) => (
    <p key={index} className="finding">
      <ToneIcon tone="warning" />
      {caution}
    </p>
  ));
}
