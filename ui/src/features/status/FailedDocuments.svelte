<!-- The documents that could not be read, each with its error, and the skipped files. -->
<script lang="ts">
  import { api, type FailedDocument } from "$lib/api";
  import { formatCount, getFileName, formatSentence } from "$lib/format";
  import { library } from "$lib/library.svelte";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import AsyncContent from "$lib/ui/AsyncContent.svelte";
  import EmptyState from "$lib/ui/EmptyState.svelte";
  import { showToast } from "$lib/ui/overlays.svelte";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import SkippedFiles from "./SkippedFiles.svelte";

  const PAGE_SIZE = 100;
  const unreadFiles = new AsyncResource(
    library.trackChanges(() => Promise.all([api.list_failed_documents(), api.list_skipped_files()])),
  );
  let visibleCount = $state(PAGE_SIZE);

  async function retryDocuments(documents: FailedDocument[]) {
    await library.refreshAfter(
      api.retry_documents({ documents: documents.map((failedDocument) => failedDocument.document) }),
    );
    showToast("Reading again. A file that still cannot be read stays in this list.");
  }
</script>

<AsyncContent resource={unreadFiles} loadingText="Listing the files…">
  {#snippet children([documents, skippedFiles])}
    {#if documents.length}
      <div class="row">
        <p class="muted grow">They can still be found by name, and are read again when they change.</p>
        <button class="button" onclick={() => retryDocuments(documents)}>Retry all</button>
      </div>
      <ul class="lines">
        {#each documents.slice(0, visibleCount) as failedDocument (failedDocument)}
          {const name = $derived(getFileName(failedDocument.path))}
          <li class="row">
            <div class="grow">
              <h3 class="clip" title={failedDocument.path}>{name}</h3>
              <p class="muted selectable">{formatSentence(failedDocument.failure.message)}</p>
            </div>
            <button
              class="icon"
              aria-label="Show {name} in its folder"
              title="Show in folder"
              onclick={() => api.reveal_document({ id: failedDocument.document })}
            >
              <FolderOpen />
            </button>
            <button class="quiet" aria-label="Retry {name}" onclick={() => retryDocuments([failedDocument])}>
              Retry
            </button>
          </li>
        {/each}
        {#if documents.length > visibleCount}
          <li class="row">
            <button class="link" onclick={() => (visibleCount += PAGE_SIZE)}>
              {formatCount(documents.length - visibleCount)} more
            </button>
          </li>
        {/if}
      </ul>
    {/if}
    {#if skippedFiles.length}
      <SkippedFiles files={skippedFiles} />
    {:else if !documents.length}
      <EmptyState
        icon={CircleCheck}
        title="Every file was read"
        detail="A file that cannot be read would be listed here, with the cause."
      />
    {/if}
  {/snippet}
</AsyncContent>

<style>
  h3 {
    font-weight: 500;
  }
</style>
