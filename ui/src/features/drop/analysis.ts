// Requests the analysis of a dropped item, and exports its keyphrases.

import { formatProgress } from "$features/status/progress";
import { api, type DroppedItem, type Keyphrase, type ListFormat } from "$lib/api";
import type { Method } from "$lib/methods";
import { AsyncResource } from "$lib/async-resource.svelte";
import { showToast, showPathToast, type MenuEntry } from "$lib/ui/overlays.svelte";
import Copy from "@lucide/svelte/icons/copy";
import Download from "@lucide/svelte/icons/download";
import { drops } from "./drops.svelte";

/** Returns an analysis that is refetched when the id, the method or `drops.options` changes. */
export const createAnalysisResource = (getId: () => number, getMethod: () => Method) =>
  new AsyncResource(() => {
    const { top, diversity } = drops.options;
    return api.analyse_text({ id: getId(), options: { method: getMethod(), top, diversity } });
  });

export const getLoadingText = ({ id }: DroppedItem) =>
  drops.progress?.id === id ? formatProgress(drops.progress.progress) : "Finding keyphrases…";

const EXPORT_FORMATS: [ListFormat, string][] = [
  ["text", "text"],
  ["csv", "CSV"],
  ["json", "JSON"],
];

export function buildExportMenu(keyphrases: Keyphrase[]): MenuEntry[] {
  const copyKeyphrases = async (format: ListFormat) => {
    // WebKit allows a clipboard write only during the click event, so the item holds a promise of the text.
    const text = api
      .format_keyphrases({ keyphrases, format })
      .then((text) => new Blob([text], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    showToast("Copied the keyphrases");
  };
  const saveKeyphrases = (format: ListFormat) =>
    showPathToast("Saved", api.save_keyphrases({ keyphrases, format }));
  return [
    ...EXPORT_FORMATS.map(([format, name]) => ({
      label: `Copy as ${name}`,
      icon: Copy,
      run: () => copyKeyphrases(format),
    })),
    "separator",
    ...EXPORT_FORMATS.map(([format, name]) => ({
      label: `Save as ${name}…`,
      icon: Download,
      run: () => saveKeyphrases(format),
    })),
  ];
}
