/** Numbers and times as people read them, spelled as the command line spells them. */

const grouped = new Intl.NumberFormat("en-US");
const moment = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });
const shortMoment = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
});

export function number(value: number): string {
  return grouped.format(value);
}

export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function bytes(value: number): string {
  if (value < 1000) return `${value} B`;
  let size = value / 1000;
  for (const unit of ["kB", "MB", "GB", "TB"]) {
    if (size < 999.95) return `${size.toFixed(1)} ${unit}`;
    size /= 1000;
  }
  return `${size.toFixed(1)} PB`;
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${milliseconds} ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${seconds % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function dateTime(timestamp: string): string {
  return moment.format(new Date(timestamp));
}

export function shortDateTime(timestamp: string): string {
  return shortMoment.format(new Date(timestamp));
}

/** How long before `now` something happened, in its largest whole unit. */
export function age(timestamp: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(timestamp)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${count(minutes, "minute")} ago`;
  const hours = Math.floor(minutes / 60);
  return `${hours < 48 ? count(hours, "hour") : count(Math.floor(hours / 24), "day")} ago`;
}

export function sum<T>(items: readonly T[], amount: (item: T) => number | null | undefined): number {
  return items.reduce((total, item) => total + (amount(item) ?? 0), 0);
}
