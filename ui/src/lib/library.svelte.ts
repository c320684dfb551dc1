// The library state that all features share, and the mutations that they can apply.

import { api, type Edit, type Event, type Progress, type Status, type Topic } from "./api";
import { PALETTE, getColourVariant, UNSORTED_COLOUR } from "./colours";
import { AsyncResource } from "./async-resource.svelte";
import { showToast } from "./ui/overlays.svelte";

class LibraryStore {
  #changeVersion = $state(0);
  #statusVersion = $state(0);
  editCount = $state(0);
  /** Counts progress events, so that an older status response does not overwrite `progress`. */
  #progressVersion = 0;
  progress = $state.raw<Progress | null>(null);

  readonly status = AsyncResource.createGlobal<Status>(async () => {
    void [this.#changeVersion, this.#statusVersion];
    const progressVersion = this.#progressVersion;
    const status = await api.get_status();
    if (progressVersion === this.#progressVersion) this.progress = status.paused ? null : status.progress;
    return status;
  });
  readonly #topics = AsyncResource.createGlobal(this.trackChanges(() => api.list_topics()));
  readonly topics: Topic[] = $derived(this.#topics.value ?? []);
  readonly #rootTopicIds = $derived(
    this.topics.filter((topic) => topic.parent === null).map((topic) => topic.id),
  );

  /** Wraps `request`, so that an `AsyncResource` repeats it whenever the library changes. */
  trackChanges<T>(request: () => T) {
    return () => {
      void this.#changeVersion;
      return request();
    };
  }

  handleEvent(event: Event) {
    if (event.type === "changed") return void this.#changeVersion++;
    this.#progressVersion++;
    this.progress = event.type === "progress" ? event.progress : null;
    if (!this.progress) this.#statusVersion++;
  }

  /** Awaits `command`, then invalidates every tracked request, even if `command` fails. */
  async refreshAfter<T>(command: Promise<T>) {
    try {
      return await command;
    } finally {
      this.#changeVersion++;
    }
  }

  async applyEdit(edit: Edit) {
    showToast(await this.refreshAfter(api.apply_edit({ edit })), { label: "Undo", run: this.undo });
    this.editCount++;
  }

  undo = async () => {
    const description = await this.refreshAfter(api.undo());
    showToast(
      description ? `Undone: ${description}` : "Nothing to undo",
      description ? { label: "Redo", run: this.redo } : undefined,
    );
  };

  redo = async () => {
    const description = await this.refreshAfter(api.redo());
    showToast(
      description ? `Redone: ${description}` : "Nothing to redo",
      description ? { label: "Undo", run: this.undo } : undefined,
    );
  };

  addDirectory = () => this.refreshAfter(api.add_directory());

  /** Returns the colour of `topic`. A sub-topic gets a variant of its parent's colour. */
  getTopicColour(topic: Topic) {
    const index = this.#rootTopicIds.indexOf(topic.parent ?? topic.id);
    const baseColour = topic.id === 0 ? undefined : PALETTE[index % PALETTE.length];
    // Indices beyond the palette reuse it with other variants.
    const colour = baseColour
      ? getColourVariant(baseColour, 2 * Math.floor(index / PALETTE.length))
      : UNSORTED_COLOUR;
    if (topic.parent === null) return colour;
    const siblings = this.topics.filter(({ parent }) => parent === topic.parent);
    return getColourVariant(
      colour,
      siblings.findIndex(({ id }) => id === topic.id),
    );
  }
}

export const library = new LibraryStore();
