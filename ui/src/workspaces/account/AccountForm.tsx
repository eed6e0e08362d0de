import { type ReactNode, useRef, useState } from "react";
import { accountApi } from "../../api/account";
import type { AccountConsole } from "../../api/types";
import { useQuery } from "../../api/useQuery";
import { DialogForm } from "../../components/DialogForm";
import { Field, TextInput } from "../../components/Fields";
import { SignInFields } from "../../connections/SignInFields";
import { METHODS } from "../../connections/signInMethods";

const CONSOLES: [cloud: string, host: string][] = [
  ["AWS", "accounts.cloud.databricks.com"],
  ["Azure", "accounts.azuredatabricks.net"],
  ["Google Cloud", "accounts.gcp.databricks.com"],
];

const BLANK: AccountConsole = {
  name: "",
  host: "",
  account_id: "",
  sign_in: METHODS.browser.blank,
  secrets: "keyring",
};

interface AccountFormProps {
  edited: AccountConsole | null;
  onSaved: (account: AccountConsole) => void;
  onCancel: () => void;
}

export function AccountForm({ edited, onSaved, onCancel }: AccountFormProps): ReactNode {
  const [account, setAccount] = useState(edited ?? BLANK);
  const [profile, setProfile] = useState<string | null>(null);
  const profiles = useQuery(edited ? null : accountApi.profiles).data ?? [];
  const secretInput = useRef<HTMLInputElement>(null);
  const change = (parts: Partial<AccountConsole>): void => setAccount({ ...account, ...parts });

  async function submit(): Promise<void> {
    const secret = secretInput.current?.value || null;
    onSaved(await accountApi.save({ account, replaces: edited?.name ?? null, secret, profile }));
  }
  const secretSource = profile
    ? `Leave empty to take it from the profile ${profile}`
    : edited && "Leave empty to keep the stored one";
  return (
    <DialogForm
      staysOpen
      submit="List its workspaces"
      layout="field-grid"
      onSubmit={submit}
      onClose={onCancel}
    >
      <p className="muted whole">
        Listing workspaces takes an account admin. Lakeshift changes nothing in the account.
      </p>
      {profiles.length > 0 && (
        <small className="row wrap whole">
          Start from a profile:
          {profiles.map((one) => (
            <button
              key={one.name}
              type="button"
              className="link"
              onClick={() => {
                setAccount(one);
                setProfile(one.name);
              }}
            >
              {one.name}
            </button>
          ))}
        </small>
      )}
      <Field label="Name">
        <TextInput autoFocus value={account.name} onChange={(name) => change({ name })} />
      </Field>
      <Field label="Account id">
        <TextInput
          className="mono"
          placeholder="From the console's user menu"
          value={account.account_id}
          onChange={(account_id) => change({ account_id })}
        />
      </Field>
      <div className="group-field whole">
        <Field label="Account console">
          <TextInput
            className="mono"
            placeholder="Paste any address from the console"
            value={account.host}
            onChange={(host) => change({ host })}
          />
        </Field>
        <small className="row">
          Or take that of:
          {CONSOLES.map(([cloud, host]) => (
            <button key={cloud} type="button" className="link" onClick={() => change({ host })}>
              {cloud}
            </button>
          ))}
        </small>
      </div>
      <SignInFields
        settings={account}
        onChange={change}
        without="token"
        secretInput={secretInput}
        secretPlaceholder={secretSource ?? undefined}
      />
    </DialogForm>
  );
}
