<!-- The home screen of a library without tags: the documents read so far, or why there are none. -->
<script lang="ts">
  import DocumentLinks from "$features/results/DocumentLinks.svelte";
  import { activeDialog } from "$features/settings/active-dialog.svelte";
  import StatusBanners from "$features/status/StatusBanners.svelte";
  import { api } from "$lib/api";
  import { formatPlural } from "$lib/format";
  import { library } from "$lib/library.svelte";
  import { DEFAULT_SEARCH_REQUEST } from "$features/results/paged-results.svelte";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import EmptyState from "$lib/ui/EmptyState.svelte";
  import BookOpen from "@lucide/svelte/icons/book-open";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import Tags from "@lucide/svelte/icons/tags";
  import TagMaintenance from "./TagMaintenance.svelte";

  const firstResults = new AsyncResource(
    library.trackChanges(() => api.search({ request: { ...DEFAULT_SEARCH_REQUEST, limit: 8 } })),
  );
  const total = $derived(firstResults.value?.total ?? 0);
  const isIndexing = $derived(library.progress || library.status.value?.pending);
</script>

<div class="arrivals scroll column grow">
  <StatusBanners />
  <!-- Delayed, because a new directory appears empty until the first progress event. -->
  <div class={["column middle", { delayed: !isIndexing && !total }]}>
    {#if isIndexing}
      <EmptyState
        icon={BookOpen}
        title={total ? `${formatPlural(total, "document")} so far` : "Looking through your folder"}
        detail="You can search each document as soon as it is read. Tags and topics will appear here."
      />
    {:else if total}
      <EmptyState
        icon={Tags}
        title="No tags yet"
        detail="A tag is a subject that several documents share. Add more documents, or open one and tag it yourself."
      >
        <button class="button" onclick={library.addDirectory}>Follow another folder…</button>
        <TagMaintenance />
      </EmptyState>
    {:else}
      <EmptyState
        icon={FolderOpen}
        title="No documents found"
        detail="Catchword reads PDFs, office files, e-books, web pages, mail and text."
      >
        <button class="button primary" onclick={library.addDirectory}>Follow another folder…</button>
        <button class="button" onclick={() => (activeDialog.name = "folders")}>Check the exclusions</button>
      </EmptyState>
    {/if}
    <DocumentLinks hits={firstResults.value?.hits ?? []} />
  </div>
</div>

<style>
  .arrivals {
    padding: 18px 20px;
  }
  .middle {
    flex: none;
    width: min(480px, 100%);
    margin: auto;
  }
  .delayed {
    animation-delay: 0.8s;
  }
  .middle :global(.empty) {
    padding-bottom: 24px;
  }
</style>
