/** The words and fields of each way to sign in. The service decides what is missing or wrong. */

import type { SecretPlace, SignIn } from "../api/types";

export type Method = SignIn["method"];
export type SignInField = "client_id" | "tenant_id" | "profile";

interface MethodText {
  label: string;
  blank: SignIn;
  fields: [field: SignInField, label: string][];
  /** Where its secret can be kept; empty if another program keeps it. */
  places: SecretPlace[];
  typedSecret?: { label: string; variable: string };
}

const ANYWHERE: SecretPlace[] = ["keyring", "memory", "environment"];

export const METHODS: Record<Method, MethodText> = {
  browser: {
    label: "Browser",
    blank: { method: "browser", client_id: null },
    fields: [["client_id", "OAuth client id (optional)"]],
    places: ["keyring", "memory"],
  },
  token: {
    label: "Personal access token",
    blank: { method: "token" },
    fields: [],
    places: ANYWHERE,
    typedSecret: { label: "Access token", variable: "DATABRICKS_TOKEN" },
  },
  service_principal: {
    label: "Databricks service principal",
    blank: { method: "service_principal", client_id: "" },
    fields: [["client_id", "Client id"]],
    places: ANYWHERE,
    typedSecret: { label: "Client secret", variable: "DATABRICKS_CLIENT_SECRET" },
  },
  entra: {
    label: "Microsoft Entra service principal",
    blank: { method: "entra", tenant_id: "", client_id: "" },
    fields: [
      ["tenant_id", "Tenant id"],
      ["client_id", "Client id"],
    ],
    places: ANYWHERE,
    typedSecret: { label: "Client secret", variable: "ARM_CLIENT_SECRET" },
  },
  azure_cli: {
    label: "Azure CLI",
    blank: { method: "azure_cli", tenant_id: null },
    fields: [["tenant_id", "Tenant id (optional)"]],
    places: [],
  },
  databricks_cli: {
    label: "Databricks CLI",
    blank: { method: "databricks_cli", profile: null },
    fields: [["profile", "Profile (optional)"]],
    places: [],
  },
};

export function describePlace(place: SecretPlace, method: Method): string {
  const variable = METHODS[method].typedSecret?.variable ?? "";
  return {
    keyring: "The system keyring",
    memory: "Memory, until Lakeshift closes",
    environment: `The variable ${variable}`,
  }[place];
}
