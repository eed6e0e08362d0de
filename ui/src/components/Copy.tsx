import { Check, Copy, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { shortenMiddle } from "../text/paths";
import { Button } from "./Button";

const ICONS = { idle: Copy, copied: Check, failed: X };

interface CopyButtonProps {
  text: string;
  label: string;
  /** Whether the label is shown beside the icon. */
  labelled?: boolean;
}

export function CopyButton({ text, label, labelled }: CopyButtonProps): ReactNode {
  const [state, setState] = useState<keyof typeof ICONS>("idle");
  useEffect(() => {
    const timer = setTimeout(() => setState("idle"), 1500);
    return () => clearTimeout(timer);
  }, [state]);

  function copy(): void {
    navigator.clipboard.writeText(text).then(
      () => setState("copied"),
      () => setState("failed"),
    );
  }
  const name = { idle: label, copied: "Copied", failed: "Could not copy" }[state];
  return (
    <Button variant={labelled ? "plain" : "quiet"} icon={ICONS[state]} aria-label={name} onPress={copy}>
      {labelled && label}
    </Button>
  );
}

/** A path or id, shortened in the middle and copied whole. */
export function Copyable({
  text,
  what,
  limit = 64,
}: {
  text: string;
  what: string;
  limit?: number;
}): ReactNode {
  return (
    <span className="copyable">
      <code title={text}>{shortenMiddle(text, limit)}</code>
      <CopyButton text={text} label={`Copy ${what}`} />
    </span>
  );
}
