/** The words and fields of each object store. The service decides what is missing or wrong. */

import type { Connection } from "../api/types";

export interface Cloud {
  schemes: string[];
  /** Where its own tools keep their sign-in. */
  tools: string;
  toolsHint: string;
  secret: string;
  endpointHint: string;
  /** Only S3 has profiles, regions and key ids. */
  isS3?: boolean;
}

const S3: Cloud = {
  schemes: ["s3", "s3a", "s3n"],
  tools: "The AWS CLI's sign-in",
  toolsHint: "Variables, profiles, SSO and assumed roles.",
  secret: "Secret access key",
  endpointHint: "For MinIO or another store like S3.",
  isS3: true,
};

const CLOUDS: Cloud[] = [
  S3,
  {
    schemes: ["abfs", "abfss", "wasb", "wasbs", "az", "azure"],
    tools: "The Azure CLI's sign-in",
    toolsHint: "The AZURE_ variables, or else az login.",
    secret: "Account key or SAS token",
    endpointHint: "For Azurite or a private endpoint.",
  },
  {
    schemes: ["gs"],
    tools: "Google Cloud's sign-in",
    toolsHint: "The application default credentials.",
    secret: "Service account's JSON key",
    endpointHint: "For an emulator or a private endpoint.",
  },
];

/** S3, until the URL says otherwise. */
export function cloudOf(url: string): Cloud {
  const scheme = url.trim().toLowerCase().split(":")[0] ?? "";
  return CLOUDS.find(({ schemes }) => schemes.includes(scheme)) ?? S3;
}

/** What was typed for S3 is out of sight once the URL names another store, and is then not sent. */
export function withoutHiddenFields(connection: Connection): Connection {
  const { bucket, location } = connection;
  if (!bucket || cloudOf(location).isS3) return connection;
  return { ...connection, bucket: { ...bucket, key_id: null, profile: null, region: null } };
}
