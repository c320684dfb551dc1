<!-- The export and import settings tab. -->
<script lang="ts">
  import { api, type Status } from "$lib/api";
  import { library } from "$lib/library.svelte";
  import { showToast, showPathToast } from "$lib/ui/overlays.svelte";
  import SettingRow from "./SettingRow.svelte";

  const { status }: { status: Status } = $props();
</script>

<div class="lines">
  <SettingRow
    name="Your decisions"
    detail="Your own tags, corrections, notes, rules, merges, topic names and saved searches, in one file. They find their documents on another computer too."
  >
    <div class="row buttons">
      <button
        class="button"
        onclick={() =>
          library.refreshAfter(api.import_decisions()).then((summary) => summary && showToast(summary))}
      >
        Import…
      </button>
      <button class="button" onclick={() => showPathToast("Saved", api.export_decisions())}>Export…</button>
    </div>
  </SettingRow>
  <SettingRow
    name="The catalogue"
    detail="Every document with its tags, topic and keyphrases, for a spreadsheet."
  >
    <button class="button" onclick={() => showPathToast("Saved", api.export_catalogue())}>
      Export as CSV…
    </button>
  </SettingRow>
  <SettingRow
    name="Citations"
    detail="Every document with its authors, DOI, tags and file, for a reference manager."
  >
    <div class="row buttons">
      <button class="button" onclick={() => showPathToast("Saved", api.export_bibtex())}>BibTeX…</button>
      <button class="button" onclick={() => showPathToast("Saved", api.export_ris())}>RIS…</button>
    </div>
  </SettingRow>
  <SettingRow name="Where the library is kept" detail={status.library} />
</div>

<style>
  .buttons {
    flex: none;
  }
</style>
