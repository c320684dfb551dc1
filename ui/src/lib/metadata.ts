// Formats a document's metadata for display.

import type { DocumentMetadata } from "./api";

const DATE_FORMATS = {
  month: new Intl.DateTimeFormat(undefined, { year: "numeric", month: "short", timeZone: "UTC" }),
  day: new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" }),
};

/** Formats a year, a month or a day. */
export function formatDate(date: string) {
  const partCount = date.split("-").length;
  if (partCount === 1 || Number.isNaN(Date.parse(date))) return date;
  return DATE_FORMATS[partCount === 2 ? "month" : "day"].format(new Date(date));
}

export function formatAmount({ amount, currency }: Pick<DocumentMetadata, "amount" | "currency">) {
  if (amount === null) return "";
  const digits = Number(amount).toLocaleString(undefined, { minimumFractionDigits: 2 });
  return currency ? `${digits} ${currency}` : digits;
}

/** Returns the issuer, or else the authors, of whom at most two are named. */
export function formatOrigin({ issuer, authors }: Pick<DocumentMetadata, "issuer" | "authors">) {
  return issuer ?? (authors.length > 2 ? `${authors[0]} et al.` : authors.join(" and "));
}

export const isDateGuessed = (metadata: DocumentMetadata) => metadata.date_source === "file";

export const GUESSED_DATE_HINT = "A guess from the file's name or time";
