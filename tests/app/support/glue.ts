/** moto's Glue, which a journey starts for itself, and reads without any of our own code. */

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const TESTS = fileURLToPath(new URL("../..", import.meta.url));

/** It ends when its standard input does, and so never outlives the journey. */
const SERVE = `
import sys
from catalogs.servers.glue import running
with running() as server:
    print(server["endpoint"], flush=True)
    sys.stdin.read()`;

export class Glue {
  static readonly region = "us-east-1";

  private constructor(
    readonly endpoint: string,
    private readonly server: ChildProcess,
  ) {}

  static async start(env: NodeJS.ProcessEnv): Promise<Glue> {
    const server = spawn("python", ["-c", SERVE], { cwd: TESTS, env, stdio: ["pipe", "pipe", "inherit"] });
    const endpoint = await new Promise<string>((resolve, reject) => {
      let text = "";
      server.stdout.on("data", (more) => (text += more).includes("\n") && resolve(text.trim()));
      server.once("error", reject).once("close", () => reject(new Error("Glue ended before it was ready")));
    });
    return new Glue(endpoint, server);
  }

  async stop(): Promise<void> {
    if (this.server.exitCode !== null || this.server.signalCode !== null) return;
    this.server.stdin?.end();
    await once(this.server, "exit");
  }

  /** Calls an operation of Glue's API, such as `GetTable`. */
  async call<T>(operation: string, request: object): Promise<T> {
    const response = await fetch(this.endpoint, {
      method: "POST",
      headers: {
        "content-type": "application/x-amz-json-1.1",
        "x-amz-target": `AWSGlue.${operation}`,
        // moto reads only the region from it.
        authorization: `AWS4-HMAC-SHA256 Credential=dummy/20260101/${Glue.region}/glue/aws4_request, SignedHeaders=host, Signature=0`,
      },
      body: JSON.stringify(request),
    });
    const answer = await response.text();
    if (!response.ok) throw new Error(`${operation}: ${answer}`);
    return JSON.parse(answer || "{}");
  }

  /** The parameters of each table in a schema, by its name. */
  async tables(schema: string): Promise<Record<string, Record<string, string>>> {
    const { TableList } = await this.call<{
      TableList: { Name: string; Parameters: Record<string, string> }[];
    }>("GetTables", { DatabaseName: schema });
    return Object.fromEntries(TableList.map(({ Name, Parameters }) => [Name, Parameters]));
  }
}
