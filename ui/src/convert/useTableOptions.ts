import type { ConvertOptions, Task } from "../api/types";
import { DEFAULT_OPTIONS, withOptions } from "./picks";
import { useWizard } from "./WizardProvider";

/** One table's options. Every change makes a new plan. */
export function useTableOptions({ fqn }: Task): [ConvertOptions, (options: Partial<ConvertOptions>) => void] {
  const { picks, change } = useWizard();
  return [
    picks.get(fqn)?.options ?? DEFAULT_OPTIONS,
    (options) => change({ picks: withOptions(picks, [fqn], options) }),
  ];
}
