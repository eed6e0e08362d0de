import { Check, Minus } from "lucide-react";
import type { ReactNode } from "react";

interface StepperProps<T extends string> {
  stages: Record<T, string>;
  current: T;
  /** A stage that was not gone through on the way to this one. */
  passedOver?: T | null;
  /** Gives the way to a stage, if it can be opened from here. */
  opener?: (stage: T) => (() => void) | null;
}

export function Stepper<T extends string>({
  stages,
  current,
  passedOver,
  opener,
}: StepperProps<T>): ReactNode {
  const names = Object.keys(stages) as T[];
  const position = names.indexOf(current);
  return (
    <ol className="stepper" aria-label="Progress through the wizard">
      {names.map((name, index) => {
        const open = name !== current && opener?.(name);
        const content = (
          <>
            <span>{index >= position ? index + 1 : name === passedOver ? <Minus /> : <Check />}</span>{" "}
            {stages[name]}
          </>
        );
        return (
          <li key={name} aria-current={name === current ? "step" : undefined}>
            {open ? (
              <button aria-label={`Step ${index + 1}: ${stages[name]}`} onClick={open}>
                {content}
              </button>
            ) : (
              content
            )}
          </li>
        );
      })}
    </ol>
  );
}
