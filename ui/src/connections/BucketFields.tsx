import type { ReactNode, Ref } from "react";
import { api } from "../api/commands";
import type { BucketSettings } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Button } from "../components/Button";
import { Field, Select, TextInput } from "../components/Fields";
import type { Cloud } from "./clouds";
import { NoKeyring } from "./NoKeyring";

interface BucketFieldsProps {
  cloud: Cloud;
  settings: BucketSettings;
  onChange: (parts: Partial<BucketSettings>) => void;
  /** The secret stays in this element alone, and goes with it. */
  secretInput: Ref<HTMLInputElement>;
  hasStoredSecret: boolean;
}

export function BucketFields(props: BucketFieldsProps): ReactNode {
  const { cloud, settings, onChange, secretInput, hasStoredSecret } = props;
  const keyringProblem = useQuery(api.checkKeyring).problem;
  const input = (field: Exclude<keyof BucketSettings, "has_keys">, placeholder?: string): ReactNode => (
    <TextInput
      className="mono"
      placeholder={placeholder}
      value={settings[field] ?? ""}
      onChange={(text) => onChange({ [field]: text })}
    />
  );
  return (
    <>
      <Field
        wide={!cloud.isS3}
        label="Sign in with"
        hint={settings.has_keys ? "The secret is kept in the system keyring." : cloud.toolsHint}
      >
        <Select
          label="Sign in with"
          value={settings.has_keys ? "keys" : "tools"}
          choices={[
            ["tools", cloud.tools],
            ["keys", "Keys"],
          ]}
          onChange={(way) => onChange({ has_keys: way === "keys" })}
        />
      </Field>
      {cloud.isS3 &&
        (settings.has_keys ? (
          <Field label="Access key id">{input("key_id")}</Field>
        ) : (
          <Field label="AWS profile (optional)">{input("profile")}</Field>
        ))}
      {settings.has_keys && keyringProblem && (
        <NoKeyring cause={keyringProblem.message}>
          <Button onPress={() => onChange({ has_keys: false })}>Sign in without keys</Button>
        </NoKeyring>
      )}
      {settings.has_keys && !keyringProblem && (
        <Field wide key={cloud.secret} label={cloud.secret}>
          <input
            ref={secretInput}
            type="password"
            autoComplete="off"
            placeholder={hasStoredSecret ? "Leave empty to keep the stored one" : undefined}
          />
        </Field>
      )}
      <Field wide={!cloud.isS3} label="Endpoint (optional)" hint={cloud.endpointHint}>
        {input("endpoint", "https://store.example.com:9000")}
      </Field>
      {cloud.isS3 && (
        <Field label="Region (optional)" hint="On AWS, it is looked up if empty.">
          {input("region")}
        </Field>
      )}
    </>
  );
}
