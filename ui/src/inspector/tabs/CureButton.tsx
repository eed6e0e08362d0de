import { ArrowRightLeft, History, RefreshCw, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { Cure, Inspection } from "../../api/types";
import { Button } from "../../components/Button";
import { useNavigation } from "../../shell/NavigationProvider";
import { ConvertButton } from "../ConvertButton";
import { useLeaving } from "../useLeaving";

const CONVERSIONS = {
  convert_compacting: {
    label: "Convert and merge small files…",
    icon: ArrowRightLeft,
    options: { compact: true },
  },
  convert_rewriting: {
    label: "Convert and rewrite all files…",
    icon: ArrowRightLeft,
    options: { rewrite: true },
  },
  refresh: { label: "Refresh to adopt them…", icon: RefreshCw, options: { refresh: true } },
};

interface CureButtonProps {
  cure: Cure;
  inspection: Inspection;
  isLead: boolean;
}

export function CureButton({ cure, inspection, isLead }: CureButtonProps): ReactNode {
  const { showHistory } = useNavigation();
  const { leave, maintain } = useLeaving();
  const variant = isLead ? "primary" : "plain";
  if (cure.cure === "maintain") {
    const option = inspection.maintenance.find(({ action }) => action === cure.action);
    return (
      <Button variant={variant} icon={Wrench} onPress={() => maintain(inspection, cure.action)}>
        {`${option?.label ?? "Maintain"}…`}
      </Button>
    );
  }
  if (cure.cure === "resume") {
    const showRun = (): void => {
      leave();
      showHistory({ filter: { outcome: "interrupted" } });
    };
    return (
      <Button variant={variant} icon={History} onPress={showRun}>
        Resume or undo in History
      </Button>
    );
  }
  const { label, ...conversion } = CONVERSIONS[cure.cure];
  return (
    <ConvertButton inspection={inspection} variant={variant} {...conversion}>
      {label}
    </ConvertButton>
  );
}
