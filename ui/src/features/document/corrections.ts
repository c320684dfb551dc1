// Prompts that correct a metadata field or write a note, on one document or many.

import type { Document, DocumentId, MetadataField } from "$lib/api";
import { formatPlural } from "$lib/format";
import { library } from "$lib/library.svelte";
import { openMenuAgain, showPrompt, type Action } from "$lib/ui/overlays.svelte";
import Pencil from "@lucide/svelte/icons/pencil";

/** Each field's label, and the hint in its empty input. */
const FIELDS = {
  title: ["Title", "The title"],
  date: ["Date", "2023-04-08, 2023-04 or 2023"],
  type: ["Type", "invoice, contract, paper…"],
  issuer: ["From", "The issuer or sender"],
  recipient: ["To", "The recipient"],
  amount: ["Amount", "1249.50 EUR"],
  due_date: ["Due", "2023-04-22"],
  authors: ["Authors", "Names, separated by semicolons"],
  doi: ["DOI", "10.1000/182"],
  isbn: ["ISBN", "The ISBN"],
  note: ["Note", "A note of your own"],
} satisfies Partial<Record<MetadataField, [string, string]>>;

export type EditableField = keyof typeof FIELDS;

const EDITABLE_FIELDS = Object.keys(FIELDS) as EditableField[];

export const getFieldLabel = (field: EditableField) => FIELDS[field][0];

/** Returns the value of `field` as the user would type it. */
function getFieldValue({ title, date, metadata }: Document, field: EditableField) {
  const { authors, amount, currency } = metadata;
  const values = { ...metadata, title, date, authors: authors.join("; ") };
  return (field === "amount" && amount ? `${amount} ${currency ?? ""}`.trim() : values[field]) ?? "";
}

/** `document` is the only one of `documents`, if its present values are known. */
export function promptCorrection(field: EditableField, documents: DocumentId[], document?: Document) {
  const [label, inputLabel] = FIELDS[field];
  const value = document && getFieldValue(document, field);
  const old = field === "issuer" ? value : undefined;
  const isResettable = !document || document.metadata.corrected.includes(field);
  showPrompt({
    title: documents.length === 1 ? label : `${label} of ${formatPlural(documents.length, "document")}`,
    inputLabel,
    value,
    allowsEmpty: Boolean(value),
    isMultiline: field === "note",
    checkboxLabel: old ? `Rename “${old}” everywhere, on later documents too` : undefined,
    otherAction: isResettable
      ? {
          label: field === "note" ? "Delete" : "Reset",
          run: () => library.applyEdit({ type: "reset_field", field, documents }),
        }
      : undefined,
    confirmLabel: "Save",
    run: (text, isRenaming) =>
      library.applyEdit(
        old && isRenaming
          ? { type: "rename_issuer", old, new: text }
          : { type: "set_field", field, value: text, documents },
      ),
  });
}

export const buildCorrectionMenu = (documents: DocumentId[], document?: Document): Action[] =>
  EDITABLE_FIELDS.map((field) => ({
    label: `${getFieldLabel(field)}…`,
    run: () => promptCorrection(field, documents, document),
  }));

export const createCorrectionAction = (documents: DocumentId[]): Action => ({
  label: "Correct a field…",
  icon: Pencil,
  run: () => openMenuAgain(buildCorrectionMenu(documents)),
});
