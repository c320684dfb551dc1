// Builds the context menu for documents.

import { promptAddTag, promptRemoveTag } from "$features/tags/actions";
import { buildMoveMenu } from "$features/topics/actions";
import { api, type DocumentId } from "$lib/api";
import type { MenuEntry } from "$lib/ui/overlays.svelte";
import ExternalLink from "@lucide/svelte/icons/external-link";
import FolderOpen from "@lucide/svelte/icons/folder-open";
import Minus from "@lucide/svelte/icons/minus";

import Plus from "@lucide/svelte/icons/plus";
import { createCorrectionAction } from "./corrections";

export function buildDocumentMenu(documents: DocumentId[]): MenuEntry[] {
  const singleDocumentEntries = (documents.length === 1 ? documents : []).flatMap((id): MenuEntry[] => [
    { label: "Open", icon: ExternalLink, run: () => api.open_document({ id }) },
    { label: "Show in folder", icon: FolderOpen, run: () => api.reveal_document({ id }) },
    "separator",
  ]);
  return [
    ...singleDocumentEntries,
    { label: "Add a tag…", icon: Plus, run: () => promptAddTag(documents) },
    { label: "Remove a tag…", icon: Minus, run: () => promptRemoveTag(documents) },
    createCorrectionAction(documents),
    ...buildMoveMenu(documents),
  ];
}
