import { BookPlus } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../components/Button";
import { DEFAULT_OPTIONS } from "../convert/picks";
import { useOperations } from "../operations/OperationsProvider";
import { entryIn, useCatalogs } from "./EntryFields";

interface RegisterButtonProps {
  path: string;
  name: string;
  /** A uniform table can be entered as either of its formats. */
  uniformAs?: "DELTA" | "ICEBERG";
  icebergMetadata?: string | null;
  onOpen?: () => void;
}

/** Shown once there is a catalog to register in. */
export function RegisterButton(props: RegisterButtonProps): ReactNode {
  const { path, name, uniformAs, icebergMetadata = null, onOpen } = props;
  const { openFollowUp } = useOperations();
  const [first] = useCatalogs();
  if (!first) return null;
  const open = (): void => {
    onOpen?.();
    const options = { ...DEFAULT_OPTIONS, iceberg_metadata: icebergMetadata };
    openFollowUp({
      action: "register",
      request: { table: path, entry: entryIn(first, name), format: uniformAs ?? null, options },
      isUniform: uniformAs !== undefined,
    });
  };
  return (
    <Button icon={BookPlus} onPress={open}>
      Register…
    </Button>
  );
}
