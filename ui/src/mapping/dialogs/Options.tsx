import { type ReactNode, useId } from "react";

interface Option<T extends string> {
  value: T;
  label: string;
  hint?: string;
}

interface OptionsProps<T extends string> {
  label: string;
  value: T;
  options: Option<T>[];
  onChange: (value: T) => void;
}

export function Options<T extends string>({ label, value, options, onChange }: OptionsProps<T>): ReactNode {
  const id = useId();
  return (
    <div className="mapping-options" role="radiogroup" aria-labelledby={id}>
      <span id={id}>{label}</span>
      {options.map((option) => (
        <label key={option.value}>
          <input
            type="radio"
            name={id}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          {option.label}
          {option.hint && <small>{option.hint}</small>}
        </label>
      ))}
    </div>
  );
}
