import { Check, ChevronDown, Minus, Search } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Explained } from "../glossary/Explained";

type InputProps = Omit<ComponentProps<"input">, "value" | "onChange">;

interface TextInputProps extends InputProps {
  value: string;
  onChange: (value: string) => void;
}

export function TextInput({ onChange, ...props }: TextInputProps): ReactNode {
  return (
    <input
      type="text"
      spellCheck={false}
      autoComplete="off"
      autoCorrect="off"
      autoCapitalize="off"
      {...props}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

/** Reports its text on Enter or on leaving it, for values whose every change costs a new plan. */
export function CommitInput({ value, onChange, ...props }: TextInputProps): ReactNode {
  const [draft, setDraft] = useState<string | null>(null);
  function commit(): void {
    if (draft !== null && draft.trim() !== value) onChange(draft.trim());
    setDraft(null);
  }
  return (
    <TextInput
      {...props}
      value={draft ?? value}
      onChange={setDraft}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Enter") commit();
        if (event.key === "Escape") setDraft(null);
      }}
    />
  );
}

/** The field that the Find command goes to. */
export function SearchInput({ label, ...props }: TextInputProps & { label: string }): ReactNode {
  return (
    <span className="search">
      <Search />
      <TextInput
        {...props}
        role="searchbox"
        aria-label={label}
        placeholder={label}
        onKeyDown={(event) => {
          if (event.key === "Escape") props.onChange("");
          if (event.key === "ArrowDown") {
            const scope = event.currentTarget.closest("main, [role=dialog]");
            scope?.querySelector<HTMLElement>("[role=grid]")?.focus();
          }
        }}
      />
    </span>
  );
}

export function focusSearch(): void {
  const search = document.querySelector<HTMLInputElement>("main [role=searchbox]");
  search?.focus();
  search?.select();
}

interface FieldProps {
  label: ReactNode;
  hint?: string;
  /** Takes a whole row of a grid of fields. */
  wide?: boolean;
  children: ReactNode;
}

export function Field({ label, hint, wide, children }: FieldProps): ReactNode {
  return (
    <label className={wide ? "field wide" : "field"}>
      <span>{label}</span>
      {children}
      {hint && <small>{hint}</small>}
    </label>
  );
}

export type Choice<T extends string> = readonly [value: T, label: string];

interface SelectProps<T extends string> extends Omit<ComponentProps<"select">, "value" | "onChange"> {
  label: string;
  value: T;
  choices: readonly Choice<T>[];
  onChange: (value: T) => void;
}

export function Select<T extends string>({ label, choices, onChange, ...props }: SelectProps<T>): ReactNode {
  return (
    <span className="select">
      <select {...props} aria-label={label} onChange={(event) => onChange(event.target.value as T)}>
        {choices.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}

interface CheckboxProps extends Omit<InputProps, "checked"> {
  checked: boolean | "mixed";
  onChange: (checked: boolean) => void;
  hint?: string;
}

export function Switch(props: CheckboxProps): ReactNode {
  return <Checkbox {...props} role="switch" />;
}

export function Checkbox({ checked, onChange, hint, children, ...props }: CheckboxProps): ReactNode {
  return (
    <label className="checkbox">
      <span className="box">
        <input
          {...props}
          type="checkbox"
          checked={checked === true}
          ref={(input) => {
            if (input) input.indeterminate = checked === "mixed";
          }}
          onChange={(event) => onChange(event.target.checked)}
        />
        {checked === "mixed" ? <Minus /> : checked && <Check />}
      </span>
      {children && (
        <span>
          {children}
          {hint && (
            <small>
              <Explained text={hint} />
            </small>
          )}
        </span>
      )}
    </label>
  );
}
