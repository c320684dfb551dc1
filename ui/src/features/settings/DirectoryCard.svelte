<!-- One source directory and its indexing options. -->
<script lang="ts">
  import { api, type SourceDirectory, type DirectoryOptions } from "$lib/api";
  import { getFileName, formatPlural } from "$lib/format";
  import { library } from "$lib/library.svelte";
  import { showPrompt, openMenu } from "$lib/ui/overlays.svelte";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import FolderIcon from "@lucide/svelte/icons/folder";
  import FolderSearch from "@lucide/svelte/icons/folder-search";
  import Trash from "@lucide/svelte/icons/trash-2";
  import Unplug from "@lucide/svelte/icons/unplug";

  const { directory }: { directory: SourceDirectory } = $props();
  const { id } = $derived(directory);
  const name = $derived(getFileName(directory.path));
  let draft = $state<{ patterns: string; pictures: boolean }>();

  function toggleEditor() {
    draft = draft
      ? undefined
      : { patterns: directory.options.exclusions.join("\n"), pictures: directory.options.pictures };
  }

  async function saveOptions(event: SubmitEvent) {
    event.preventDefault();
    if (!draft) return;
    const exclusions = draft.patterns.split("\n").filter((line) => line.trim());
    const options: DirectoryOptions = { exclusions, pictures: draft.pictures };
    await library.refreshAfter(api.set_directory_options({ id, options }));
    draft = undefined;
  }

  const relocateDirectory = () => library.refreshAfter(api.move_directory({ id }));

  const promptRemoveDirectory = () =>
    showPrompt({
      title: `Stop following “${name}”?`,
      detail:
        "Its text leaves the library. The files are not touched, and your tags come back if you follow it again.",
      checkboxLabel: "Forget my tags on its documents too",
      confirmLabel: "Stop following",
      run: (_, forget) => library.refreshAfter(api.remove_directory({ id, forget })),
    });

  const openDirectoryMenu = (event: MouseEvent) =>
    openMenu(event, [
      { label: "It has moved to…", icon: FolderSearch, run: relocateDirectory },
      { label: "Stop following…", icon: Trash, run: promptRemoveDirectory },
    ]);
</script>

<li class="folder">
  <div class="row">
    <span class="badge">
      {#if directory.offline}<Unplug />{:else}<FolderIcon />{/if}
    </span>
    <div class="grow">
      <h3 class="clip">{name} <span class="count">{formatPlural(directory.documents, "document")}</span></h3>
      <p class="count clip selectable" title={directory.path}>{directory.path}</p>
    </div>
    <button class="quiet" aria-expanded={!!draft} onclick={toggleEditor}>
      Exclusions{#if directory.options.exclusions.length}<span class="count">
          {directory.options.exclusions.length}
        </span>{/if}
    </button>
    <button class="icon" aria-label="More for {name}" onclick={openDirectoryMenu}><Ellipsis /></button>
  </div>
  {#if directory.offline}
    <p class="notice">
      <span class="grow">Offline, and still searchable. Connect its drive, or say where it has moved.</span>
      <button class="link" onclick={relocateDirectory}>Find it…</button>
    </p>
  {/if}
  {#if draft}
    <form class="column" onsubmit={saveOptions}>
      <label class="column">
        <span class="muted">
          Leave out these files and folders, one pattern a line. Hidden and temporary files are always left
          out.
        </span>
        <textarea class="field" rows="3" spellcheck="false" placeholder="Drafts/" bind:value={draft.patterns}
        ></textarea>
      </label>
      <div class="row">
        <label class="row grow">
          <input type="checkbox" bind:checked={draft.pictures} />Read pictures (PNG, JPEG, TIFF) as scans
        </label>
        <button type="button" class="button" onclick={toggleEditor}>Cancel</button>
        <button class="button primary">Save</button>
      </div>
    </form>
  {/if}
</li>

<style>
  .folder {
    padding: 10px 10px 10px 12px;
    border: 1px solid var(--line);
    border-radius: 10px;
  }
  .badge {
    display: flex;
    margin-right: 3px;
    padding: 9px;
    border-radius: 8px;
    background: var(--accent-wash);
    color: var(--accent);
  }
  h3 .count {
    margin-left: 4px;
  }
  form,
  .notice {
    gap: 10px;
    margin-top: 10px;
  }
  label.column {
    gap: 6px;
    font-size: var(--small);
  }
  textarea {
    font-family: ui-monospace, monospace;
  }
</style>
