// Tag edits, with their prompts and menu entries.

import { api, type DocumentId, type Tag, type TagLabel } from "$lib/api";
import { TAG_COLOURS } from "$lib/colours";
import { formatPlural } from "$lib/format";
import { library } from "$lib/library.svelte";
import { showPrompt, type Action, type MenuEntry } from "$lib/ui/overlays.svelte";
import CornerDownRight from "@lucide/svelte/icons/corner-down-right";
import EyeOff from "@lucide/svelte/icons/eye-off";
import Merge from "@lucide/svelte/icons/merge";
import Pencil from "@lucide/svelte/icons/pencil";
import Pin from "@lucide/svelte/icons/pin";

type AnyTag = TagLabel & Partial<Tag>;

const describeTags = (names: string[]) =>
  names.length === 1 ? `“${names[0]}”` : formatPlural(names.length, "tag");

/** Returns a completion function for tag names, without `excludedNames`. User tags sort first. */
const createTagCompleter =
  (excludedNames: string[] = []) =>
  async (filter: string) =>
    (await api.list_tag_groups({ filter }))
      .flatMap((group) => group.tags)
      .filter((tag) => !excludedNames.includes(tag.name) && (filter || tag.source !== "auto"))
      .toSorted((a, b) => b.source.localeCompare(a.source) || b.documents - a.documents)
      .map((tag) => tag.name);

export const mergeTags = (names: string[], into: string) =>
  library.applyEdit({ type: "merge_tags", names, into });

export const setTagsHidden = (names: string[], hidden: boolean) =>
  library.applyEdit({ type: "hide_tags", names, hidden });

export const addTag = (name: string, documents: DocumentId[]) =>
  library.applyEdit({ type: "add_tag", name, documents });

export const removeTag = (name: string, documents: DocumentId[]) =>
  library.applyEdit({ type: "remove_tag", name, documents });

export const promptAddTag = (documents: DocumentId[]) =>
  showPrompt({
    title:
      documents.length === 1 ? "Add a tag" : `Add a tag to ${formatPlural(documents.length, "document")}`,
    inputLabel: "A tag, such as finance/tax",
    getSuggestions: createTagCompleter(),
    confirmLabel: "Add",
    run: (name) => addTag(name, documents),
  });

export const promptRemoveTag = (documents: DocumentId[]) =>
  showPrompt({
    title: `Remove a tag from ${formatPlural(documents.length, "document")}`,
    inputLabel: "The tag",
    getSuggestions: createTagCompleter(),
    confirmLabel: "Remove",
    run: (name) => removeTag(name, documents),
  });

export const promptAddRule = (query: string) =>
  showPrompt({
    title: "Tag whatever matches, now and later",
    detail: query,
    inputLabel: "A tag, such as finance/tax",
    getSuggestions: createTagCompleter(),
    confirmLabel: "Add the rule",
    run: (tag) => library.applyEdit({ type: "add_rule", tag, query }),
  });

export const promptMergeTags = (names: string[]) =>
  showPrompt({
    title: `Merge ${describeTags(names)} into…`,
    detail: "The merge also holds for documents that come later.",
    inputLabel: "The tag to keep",
    value: names.length > 1 ? names[0] : "",
    getSuggestions: createTagCompleter(names.length > 1 ? [] : names),
    confirmLabel: "Merge",
    run: (into) => mergeTags(names, into),
  });

const promptRenameTag = (name: string) =>
  showPrompt({
    title: `Rename “${name}”`,
    inputLabel: "The new name",
    value: name,
    confirmLabel: "Rename",
    run: (into) => mergeTags([name], into),
  });

const promptNestTag = (name: string) =>
  showPrompt({
    title: `Nest “${name}” under…`,
    detail: "A parent tag finds the documents of all its children.",
    inputLabel: "The parent tag",
    getSuggestions: createTagCompleter([name]),
    confirmLabel: "Nest",
    run: (parent) => mergeTags([name], `${parent}/${name.split("/").at(-1)}`),
  });

export function createPinAction(tags: AnyTag[]): Action {
  const names = tags.map((tag) => tag.name);
  const pinned = !tags.every((tag) => tag.pinned);
  return {
    label: pinned ? "Pin" : "Unpin",
    icon: Pin,
    run: () => library.applyEdit({ type: "pin_tags", names, pinned }),
  };
}

export function createColourEntry(names: string[]): MenuEntry {
  const createSwatch = (label: string, colour: string | null) => ({
    label,
    colour: colour ?? "transparent",
    run: () => library.applyEdit({ type: "colour_tags", names, colour }),
  });
  return {
    swatches: [
      createSwatch("No colour", null),
      ...Object.entries(TAG_COLOURS).map((entry) => createSwatch(...entry)),
    ],
  };
}

export function buildTagMenu(tags: AnyTag[]): MenuEntry[] {
  const names = tags.map((tag) => tag.name);
  const singleTagEntries = (names.length === 1 ? names : []).flatMap((name) => [
    { label: "Rename…", icon: Pencil, run: () => promptRenameTag(name) },
    { label: "Nest under…", icon: CornerDownRight, run: () => promptNestTag(name) },
  ]);
  return [
    ...singleTagEntries,
    { label: "Merge into…", icon: Merge, run: () => promptMergeTags(names) },
    createPinAction(tags),
    { label: "Hide", icon: EyeOff, run: () => setTagsHidden(names, true) },
    "separator",
    createColourEntry(names),
  ];
}
