import type { ReactNode, Ref } from "react";
import { api } from "../api/commands";
import type { CatalogKind, CatalogSettings } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Button } from "../components/Button";
import { type Choice, Field, Select, TextInput } from "../components/Fields";
import { CATALOGS, TOKEN_PLACES } from "./catalogs";
import { NoKeyring } from "./NoKeyring";
import { TargetFields } from "./UpgradeTarget";

interface KindFieldProps {
  kind: CatalogKind;
  isFixed: boolean;
  onChange: (kind: CatalogKind) => void;
}

export function KindField({ kind, isFixed, onChange }: KindFieldProps): ReactNode {
  return (
    <Field label="Kind">
      <Select
        label="Kind"
        value={kind}
        disabled={isFixed}
        choices={(Object.keys(CATALOGS) as CatalogKind[]).map((one) => [one, CATALOGS[one].label] as const)}
        onChange={onChange}
      />
    </Field>
  );
}

interface CatalogFieldsProps {
  settings: CatalogSettings;
  onChange: (parts: Partial<CatalogSettings>) => void;
  /** The token stays in this element alone, and goes with it. */
  secretInput: Ref<HTMLInputElement>;
  hasStoredSecret: boolean;
}

export function CatalogFields(props: CatalogFieldsProps): ReactNode {
  const { settings, onChange } = props;
  const input = (field: "profile" | "endpoint" | "storage_root", placeholder?: string): ReactNode => (
    <TextInput
      className="mono"
      placeholder={placeholder}
      value={settings[field] ?? ""}
      onChange={(text) => onChange({ [field]: text })}
    />
  );
  if (settings.kind === "unity") {
    return (
      <>
        <TokenFields {...props} />
        <Field
          wide
          label="Storage root (optional)"
          hint="An upgrade puts the copies of managed tables under this folder or URL."
        >
          {input("storage_root", "s3://bucket/folder")}
        </Field>
      </>
    );
  }
  return (
    <>
      {settings.kind === "glue" && (
        <>
          <Field label="AWS profile (optional)" hint="It signs in as the AWS CLI does.">
            {input("profile")}
          </Field>
          <Field label="Endpoint (optional)" hint="In place of AWS’s own.">
            {input("endpoint", "https://glue.example.com")}
          </Field>
        </>
      )}
      <TargetFields target={settings.target} onChange={(target) => onChange({ target })} />
    </>
  );
}

function TokenFields({ settings, onChange, secretInput, hasStoredSecret }: CatalogFieldsProps): ReactNode {
  const keyringProblem = useQuery(api.checkKeyring).problem;
  return (
    <>
      <Field wide label="Sign in with">
        <Select
          label="Sign in with"
          value={settings.token ?? "none"}
          choices={Object.entries(TOKEN_PLACES) as Choice<keyof typeof TOKEN_PLACES>[]}
          onChange={(place) => onChange({ token: place === "none" ? null : place })}
        />
      </Field>
      {settings.token === "keyring" &&
        (keyringProblem ? (
          <NoKeyring cause={keyringProblem.message}>
            <Button onPress={() => onChange({ token: "environment" })}>Read LAKESHIFT_UNITY_TOKEN</Button>
          </NoKeyring>
        ) : (
          <Field wide label="Token">
            <input
              ref={secretInput}
              type="password"
              autoComplete="off"
              placeholder={hasStoredSecret ? "Leave empty to keep the stored one" : undefined}
            />
          </Field>
        ))}
    </>
  );
}
