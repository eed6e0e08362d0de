/** A private desktop for one journey: a display, a session bus and a WebDriver server. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { expect, vi } from "vitest";

/** It lists no service folders, so it starts no portal or keyring. */
function busConfig(folder: string): string {
  return `<busconfig>
  <type>session</type>
  <listen>unix:dir=${folder}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;
}

/** Each has a process group of its own, which a signal to the tests does not reach. */
const running = new Set<number>();

for (const signal of ["SIGINT", "SIGTERM"] as const) {
  process.once(signal, () => {
    for (const group of running) process.kill(-group);
    process.kill(process.pid, signal);
  });
}

export class Desktop {
  /** Nothing but PATH is inherited, so that no journey can reach a real account. */
  readonly env: NodeJS.ProcessEnv;
  driverPort = 0;
  /** Everything that its programs, the app among them, have printed. */
  log = "";
  private readonly started: ChildProcess[] = [];

  constructor(private readonly root: string) {
    this.env = {
      PATH: process.env.PATH,
      LANG: "C.UTF-8",
      USER: "engineer",
      HOME: join(root, "home"),
      LAKESHIFT_HOME: join(root, "state"),
      XDG_RUNTIME_DIR: join(root, "run"),
      TMPDIR: join(root, "tmp"),
      // A program that opens nothing: a journey follows a sign-in link itself.
      BROWSER: "true",
      // A run would ask this machine to stay awake.
      DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${join(root, "no-system-bus")}`,
      NO_AT_BRIDGE: "1",
      TAURI_WEBVIEW_AUTOMATION: "true",
      // Xvfb has no GPU, and WebKit's compositor thread can crash in Mesa's software driver.
      WEBKIT_DISABLE_COMPOSITING_MODE: "1",
      WEBKIT_DISABLE_DMABUF_RENDERER: "1",
      AWS_EC2_METADATA_DISABLED: "true",
      AWS_ENDPOINT_URL: "http://127.0.0.1:9",
      AWS_ACCESS_KEY_ID: "dummy",
      AWS_SECRET_ACCESS_KEY: "dummy",
    };
    for (const folder of ["home", "run", "tmp"]) mkdirSync(join(root, folder), { mode: 0o700 });
  }

  async start(): Promise<void> {
    const display = await this.announcement("Xvfb", [
      "-displayfd",
      "1",
      "-screen",
      "0",
      "1400x900x24",
      "-nolisten",
      "tcp",
    ]);
    this.env.DISPLAY = `:${display}`;

    const config = join(this.root, "bus.conf");
    writeFileSync(config, busConfig(join(this.root, "run")));
    const busArguments = [`--config-file=${config}`, "--nofork", "--print-address"];
    this.env.DBUS_SESSION_BUS_ADDRESS = await this.announcement("dbus-daemon", busArguments);

    this.driverPort = await freePort();
    await this.launch("WebKitWebDriver", [`--port=${this.driverPort}`, "--host=127.0.0.1"]);
    await vi.waitFor(() => fetch(`http://127.0.0.1:${this.driverPort}/status`), { timeout: 30_000 });
  }

  /** A real, unlocked keyring on this desktop's bus, with its store in this desktop's home. */
  async startKeyring(): Promise<void> {
    const keyring = await this.launch("gnome-keyring-daemon", [
      "--foreground",
      "--unlock",
      "--components=secrets",
    ]);
    keyring.stdin?.end("password");
    const ask = [
      "--session",
      "--print-reply",
      "--dest=org.freedesktop.secrets",
      "/org/freedesktop/secrets/collection/login",
      "org.freedesktop.DBus.Properties.Get",
      "string:org.freedesktop.Secret.Collection",
      "string:Locked",
    ];
    const askIfLocked = () =>
      execFileSync("dbus-send", ask, { env: this.env, encoding: "utf8", stdio: "pipe" });
    await vi.waitFor(() => expect(askIfLocked()).toContain("boolean false"), { timeout: 30_000 });
  }

  /** Ends each program with whatever it started, newest first. */
  async stop(): Promise<void> {
    for (const child of this.started.splice(0).reverse()) {
      if (!child.pid || child.exitCode !== null || child.signalCode !== null) continue;
      process.kill(-child.pid);
      await once(child, "exit");
    }
  }

  private async launch(program: string, args: string[]): Promise<ChildProcess> {
    const child = spawn(program, args, {
      cwd: this.root,
      env: this.env,
      detached: true,
      stdio: "pipe",
    });
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (this.log += text));
    await once(child, "spawn").catch((cause) => {
      throw new Error(`The journeys need ${program}, which scripts/test installs`, { cause });
    });
    this.started.push(child);
    const { pid } = child;
    if (pid) {
      running.add(pid);
      child.once("exit", () => running.delete(pid));
    }
    return child;
  }

  /** The first line that a server prints, which it does once it is ready. */
  private async announcement(program: string, args: string[]): Promise<string> {
    const child = await this.launch(program, args);
    return new Promise((resolve, reject) => {
      let text = "";
      child.stdout?.on("data", (more) => (text += more).includes("\n") && resolve(text.trim()));
      child.once("close", () => reject(new Error(`${program} ended before it was ready:\n${this.log}`)));
    });
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
