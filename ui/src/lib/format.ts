// Formats numbers, durations, paths and messages for display.

const numberFormat = new Intl.NumberFormat("en");

export const formatCount = (value: number) => numberFormat.format(value);

export const formatPlural = (value: number, noun: string) =>
  `${formatCount(value)} ${noun}${value === 1 ? "" : "s"}`;

export function formatDuration(seconds: number) {
  if (seconds < 55) return `${Math.max(5, Math.ceil(seconds / 5) * 5)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const splitPath = (path: string) => path.split(path.startsWith("/") ? "/" : "\\").filter(Boolean);

export const getFileName = (path: string) => splitPath(path).at(-1) ?? path;

export const getParentDirectoryName = (path: string) => splitPath(path).at(-2) ?? "";

export const formatShortPath = (path: string) => splitPath(path).slice(-2).join(" / ");

/** Removes case and diacritics from `text`, for filtering lists. */
export const foldText = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Capitalizes `message` and appends a full stop. A leading name or path keeps its case. */
export const formatSentence = (message: string) =>
  message.replace(/^[a-z](?=[a-z]*[ ,:])/, (letter) => letter.toUpperCase()).replace(/(?<![.?!])$/, ".");
