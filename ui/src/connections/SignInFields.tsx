import type { ReactNode, Ref } from "react";
import { api } from "../api/commands";
import type { DatabricksSettings, SecretPlace } from "../api/types";
import { useQuery } from "../api/useQuery";
import { Button } from "../components/Button";
import { Field, Select, TextInput } from "../components/Fields";
import { NoKeyring } from "./NoKeyring";
import { describePlace, type Method, METHODS, type SignInField } from "./signInMethods";

type SignInSettings = Pick<DatabricksSettings, "sign_in" | "secrets">;

interface SignInFieldsProps {
  settings: SignInSettings;
  onChange: (parts: Partial<SignInSettings>) => void;
  /** A method that is not offered. */
  without?: Method;
  /** The secret stays in this element alone, and goes with it. */
  secretInput: Ref<HTMLInputElement>;
  secretPlaceholder: string | undefined;
}

export function SignInFields({
  settings,
  onChange,
  without,
  secretInput,
  secretPlaceholder,
}: SignInFieldsProps): ReactNode {
  const { sign_in, secrets } = settings;
  const { fields, places, typedSecret } = METHODS[sign_in.method];
  const values: Partial<Record<SignInField | "method", string | null>> = sign_in;
  const keyringProblem = useQuery(api.checkKeyring).problem;

  function chooseMethod(method: Method): void {
    const { blank, places } = METHODS[method];
    onChange({ sign_in: blank, secrets: places.includes(secrets) ? secrets : "keyring" });
  }
  const keepIn = (place: SecretPlace): void => onChange({ secrets: place });

  return (
    <>
      <Field label="Sign in with">
        <Select
          label="Sign in with"
          value={sign_in.method}
          choices={(Object.keys(METHODS) as Method[])
            .filter((method) => method !== without)
            .map((method) => [method, METHODS[method].label] as const)}
          onChange={chooseMethod}
        />
      </Field>
      {places.length > 0 && (
        <Field label="Keep the secret in">
          <Select
            label="Keep the secret in"
            value={secrets}
            choices={places.map((place) => [place, describePlace(place, sign_in.method)] as const)}
            onChange={keepIn}
          />
        </Field>
      )}
      {keyringProblem && secrets === "keyring" && places.length > 0 && (
        <NoKeyring cause={keyringProblem.message}>
          <Button onPress={() => keepIn("memory")}>Keep it in memory</Button>
          {typedSecret && (
            <Button onPress={() => keepIn("environment")}>{`Read ${typedSecret.variable}`}</Button>
          )}
        </NoKeyring>
      )}
      {fields.map(([field, label]) => (
        <Field key={field} label={label} wide={places.length > 0 && fields.length === 1}>
          <TextInput
            className="mono"
            value={values[field] ?? ""}
            onChange={(text) => onChange({ sign_in: { ...sign_in, [field]: text } })}
          />
        </Field>
      ))}
      {typedSecret && secrets !== "environment" && (
        <Field wide key={sign_in.method} label={typedSecret.label}>
          <input ref={secretInput} type="password" autoComplete="off" placeholder={secretPlaceholder} />
        </Field>
      )}
    </>
  );
}
