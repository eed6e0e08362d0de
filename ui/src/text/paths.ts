/** Keeps a path's beginning and its more telling end. */
export function shortenMiddle(path: string, limit: number): string {
  const characters = [...path];
  if (characters.length <= limit) return path;
  const head = Math.floor((limit - 1) / 3);
  return `${characters.slice(0, head).join("")}…${characters.slice(head + 1 - limit).join("")}`;
}

/** The innermost folder that holds all of them, with its final slash, or Windows' backslash. */
export function commonFolder(paths: readonly string[]): string {
  let folder = paths[0]?.replace(/[^/\\]*$/, "") ?? "";
  for (const path of paths) {
    while (!path.startsWith(folder)) folder = folder.replace(/[^/\\]*[/\\]$/, "");
  }
  return folder;
}
