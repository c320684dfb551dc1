// The dropped or pasted items, and the analysis options.

import { api, type AnalysisOptions, type DroppedItem, type AppEvent, type Progress } from "$lib/api";
import { getFileName } from "$lib/format";
import { library } from "$lib/library.svelte";
import { navigation } from "$lib/navigation.svelte";
import { showPrompt, showToast } from "$lib/ui/overlays.svelte";

class DropStore {
  isDragging = $state(false);
  /** Files and pasted texts, newest first. */
  items = $state.raw<DroppedItem[]>([]);
  currentId = $state<number>();
  readonly currentItem = $derived(this.items.find(({ id }) => id === this.currentId));
  progress = $state.raw<{ id: number; progress: Progress }>();
  options = $state<AnalysisOptions>({ method: "catchword", top: 12, diversity: 0 });
  isComparing = $state(false);
  #lastSeenId = 0;

  handleEvent(event: AppEvent) {
    if (event.type === "analysing") return void (this.progress = event);
    this.isDragging = event.type === "dragging" && event.is_over_window;
    if (event.type === "dropped") this.#loadNewItems();
  }

  chooseFiles = () => api.choose_files();

  pasteText(text: string) {
    // The shell's JSON parser rejects a lone surrogate.
    if (text.trim()) api.paste_text({ text: text.toWellFormed() });
  }

  async removeItem(item: DroppedItem) {
    this.items = this.items.filter(({ id }) => id !== item.id);
    if (item.id === this.currentId) this.currentId = this.items[0]?.id;
    await api.remove_dropped_items({ ids: [item.id] });
  }

  /** Asks for confirmation, then adds each item's directory to the library. `name` labels the prompt. */
  promptAddDirectories(items: DroppedItem[], name: string) {
    showPrompt({
      title: `Follow ${name}?`,
      detail:
        "Catchword will read the documents there, tag them, and keep up with changes. It never alters a file.",
      confirmLabel: "Follow",
      run: async () => {
        for (const { id } of items) await library.refreshAfter(api.add_dropped_directory({ id }));
        showToast(`Following ${name}`);
        navigation.goHome();
      },
    });
  }

  async #loadNewItems() {
    const allItems = await api.list_dropped_items();
    const newItems = allItems.filter(({ id }) => id > this.#lastSeenId);
    if (!newItems.length) return;
    this.#lastSeenId = Math.max(...newItems.map(({ id }) => id));
    this.items = allItems.filter(({ kind }) => kind !== "directory").toReversed();
    const directories = newItems.filter(({ kind }) => kind === "directory");
    const [first, second] = directories;
    if (first)
      this.promptAddDirectories(
        directories,
        second ? `${directories.length} folders` : `“${getFileName(first.path)}”`,
      );
    if (directories.length === newItems.length) return;
    this.currentId = this.items[0]?.id;
    navigation.showView("drop");
  }
}

export const drops = new DropStore();

export const getDisplayName = ({ kind, path }: DroppedItem) => (kind === "text" ? path : getFileName(path));
