import { Channel } from "@tauri-apps/api/core";

/** A channel for a command that sends its events a batch at a time. */
export function batchesTo<T>(listener: (event: T) => void): Channel<T[]> {
  return new Channel((batch) => batch.forEach((event) => listener(event)));
}
