import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect } from "vitest";
import { filesHolding } from "./support/files";
import { journey } from "./support/journey";

const SECRET = "secret-of-the-bucket";
const UNKNOWN_KEY = "<Error><Code>InvalidAccessKeyId</Code><Message>No such key id.</Message></Error>";

journey(
  "a bucket's keys go to the keyring, and its test says why the store refuses them",
  async ({ desktop, launch, root, onTestFinished }) => {
    const signatures: string[] = [];
    const store = createServer((request, response) => {
      signatures.push(request.headers.authorization ?? "");
      response.writeHead(403).end(UNKNOWN_KEY);
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void store.close());
    await once(store, "listening");
    const endpoint = `http://127.0.0.1:${(store.address() as AddressInfo).port}`;
    await desktop.startKeyring();

    const app = await launch();
    await app.click("Add a bucket…");
    await app.type("Name", "lake");
    await app.type("Bucket URL", "s3://lake/sales");
    await app.type("Endpoint", endpoint);
    await app.choose("Sign in with", "Keys");
    await app.type("Access key id", "mistyped");
    await app.click("Save");
    await app.sees("The secret access key is missing", "[role=alert]");
    await app.type("Secret access key", SECRET);
    await app.click("Save");
    await app.click("Test connection");
    await app.sees(/Failed Bucket.*No such key id \(InvalidAccessKeyId\)/, "[aria-label=Checks]");
    expect(signatures.at(-1)).toContain("Credential=mistyped/");

    await app.click("Browse tables");
    await app.sees("The bucket could not be read", "[role=alert]");
    await app.click("Show the connection");
    await app.click("Edit…");
    expect(await app.browser.$("[type=password]").getValue()).toBe("");
    const held = await app.browser.execute(() => JSON.stringify([document.body.outerHTML, localStorage]));
    await app.type("Region", "eu-north-1");
    await app.click("Save");
    await app.click("Test connection");
    await expect.poll(() => signatures.at(-1)).toContain("/eu-north-1/");

    expect(held + desktop.log).not.toContain(SECRET);
    // The search covers the log, which tells of the refusal.
    expect(filesHolding(root, "InvalidAccessKeyId")).toContain(join(root, "state/logs/lakeshift.log"));
    expect(filesHolding(root, SECRET)).toEqual([]);
  },
);
