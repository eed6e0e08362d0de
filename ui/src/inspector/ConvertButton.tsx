import type { LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ConvertOptions, Inspection } from "../api/types";
import { Button } from "../components/Button";
import { useAnnounce } from "../components/Toasts";
import { useWizard } from "../convert/WizardProvider";
import { useLeaving } from "./useLeaving";

interface ConvertButtonProps {
  inspection: Inspection;
  options?: Partial<ConvertOptions>;
  icon: LucideIcon;
  variant?: "plain" | "primary";
  children: ReactNode;
}

/** Leads to the convert wizard, with this table picked. */
export function ConvertButton({ inspection, options = {}, ...button }: ConvertButtonProps): ReactNode {
  const { stage, takeTable } = useWizard();
  const { leave } = useLeaving();
  const announce = useAnnounce();
  const [busy, setBusy] = useState(false);
  function convert(): void {
    setBusy(true);
    const taking = takeTable(inspection, options).finally(() => setBusy(false));
    announce(taking.then(() => (leave(), null)));
  }
  return (
    <span title={stage === "run" ? "Another conversion is running" : undefined}>
      <Button {...button} isDisabled={stage === "run"} isPending={busy} onPress={convert} />
    </span>
  );
}
