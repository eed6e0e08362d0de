/** One `.option(…)` call a line. A JSON string is also a string in Python, Scala and Java, with the same value. */
export function sparkOptions(options: Partial<Record<string, string>>): string {
  return Object.entries(options)
    .map(([key, value]) => `.option(${JSON.stringify(key)}, ${JSON.stringify(value)})`)
    .join("\n");
}
