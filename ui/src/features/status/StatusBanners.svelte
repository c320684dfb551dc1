<!-- Banners at the top of the home screen: an indexing failure, a rebuilt database or a suggested model. -->
<script lang="ts" module>
  import { PersistedState } from "$lib/persisted-state.svelte";

  const declinedModel = new PersistedState("declined model", "");
</script>

<script lang="ts">
  import { activeDialog } from "$features/settings/active-dialog.svelte";
  import { api } from "$lib/api";
  import { formatSentence } from "$lib/format";
  import { library } from "$lib/library.svelte";
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import Languages from "@lucide/svelte/icons/languages";
  import X from "@lucide/svelte/icons/x";

  const status = $derived(library.status.value);
</script>

{#if status?.failure}
  <div class="notice" role="alert">
    <CircleAlert />
    <p class="grow selectable"><b>Indexing has stopped.</b> {formatSentence(status.failure.message)}</p>
    <button class="button" onclick={() => library.refreshAfter(api.resume_indexing())}>Try again</button>
  </div>
{/if}
{#if status?.quarantine_path}
  <div class="notice">
    <CircleAlert />
    <p class="grow selectable">
      <b>The library was damaged, and is rebuilt with your tags.</b> The old one is kept at {status.quarantine_path}.
    </p>
  </div>
{/if}
{#if status?.suggested_model && status.suggested_model !== declinedModel.value}
  {const model = $derived(status.suggested_model)}
  <div class="notice">
    <Languages />
    <p class="grow">
      Many of your documents are not in English. A multilingual model would group them better.
    </p>
    <button class="link" onclick={() => (activeDialog.name = "indexing")}>Choose a model…</button>
    <button class="icon" aria-label="Keep the present model" onclick={() => (declinedModel.value = model)}>
      <X />
    </button>
  </div>
{/if}

<style>
  b {
    font-weight: 600;
  }
</style>
