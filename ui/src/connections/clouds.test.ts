import { expect, test } from "vitest";
import { FOLDER } from "../../test/builders";
import { cloudOf, withoutHiddenFields } from "./clouds";

test.each([
  ["", "Secret access key"],
  ["s3a://lake", "Secret access key"],
  [" ABFSS://lake@account.dfs.core.windows.net", "Account key or SAS token"],
  ["gs://lake/s3", "Service account's JSON key"],
])("the URL %j asks for: %s", (url, secret) => {
  expect(cloudOf(url).secret).toBe(secret);
});

test("S3's fields are sent only for S3", () => {
  const bucket = { has_keys: true, key_id: "id", profile: "dev", region: "eu", endpoint: "http://127.0.0.1" };
  const sent = (location: string) => withoutHiddenFields({ ...FOLDER, location, bucket }).bucket;
  expect(sent("s3://lake")).toEqual(bucket);
  expect(sent("gs://lake")).toEqual({ ...bucket, key_id: null, profile: null, region: null });
});
