<!-- Renders the active dialog: settings, failed documents or shortcuts. -->
<script lang="ts">
  import ShortcutList from "$features/layout/ShortcutList.svelte";
  import FailedDocuments from "$features/status/FailedDocuments.svelte";
  import type { Status } from "$lib/api";
  import Dialog from "$lib/ui/Dialog.svelte";
  import SegmentedControl from "$lib/ui/SegmentedControl.svelte";
  import DirectorySettings from "./DirectorySettings.svelte";
  import IndexingSettings from "./IndexingSettings.svelte";
  import { activeDialog } from "./active-dialog.svelte";
  import ImportExport from "./ImportExport.svelte";

  const { status }: { status: Status } = $props();
  const onclose = () => (activeDialog.name = undefined);
</script>

{#if activeDialog.name === "shortcuts"}
  <Dialog title="Keyboard shortcuts" width={760} {onclose}><ShortcutList /></Dialog>
{:else if activeDialog.name === "problems"}
  <Dialog title="Files that could not be read" width={640} {onclose}><FailedDocuments /></Dialog>
{:else if activeDialog.name}
  <Dialog title="Settings" width={640} {onclose}>
    <SegmentedControl
      label="Settings"
      value={activeDialog.name}
      onselect={(tab) => (activeDialog.name = tab)}
      options={[
        { value: "folders", label: "Folders" },
        { value: "indexing", label: "Indexing" },
        { value: "library", label: "Export and import" },
      ]}
    />
    <div class="tab column">
      {#if activeDialog.name === "folders"}
        <DirectorySettings directories={status.folders} />
      {:else if activeDialog.name === "indexing"}
        <IndexingSettings {status} />
      {:else}
        <ImportExport {status} />
      {/if}
    </div>
  </Dialog>
{/if}

<style>
  .tab {
    min-height: 290px;
    margin-top: 6px;
  }
</style>
