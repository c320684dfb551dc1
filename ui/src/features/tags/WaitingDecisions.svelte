<!-- A button and a dialog for the decisions whose documents are absent, and for likely versions. -->
<script lang="ts">
  import VersionNotice from "$features/document/VersionNotice.svelte";
  import { api, type DecisionHolder, type DocumentId } from "$lib/api";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import { formatCount, formatShortPath } from "$lib/format";
  import { library } from "$lib/library.svelte";
  import Dialog from "$lib/ui/Dialog.svelte";
  import FormatBadge from "$lib/ui/FormatBadge.svelte";
  import FileClock from "@lucide/svelte/icons/file-clock";

  const PAGE_SIZE = 50;
  const MAX_CANDIDATES = 6;
  let limit = $state(PAGE_SIZE);
  const waiting = new AsyncResource(library.trackChanges(() => api.list_waiting_documents({ limit })));
  const suggestions = new AsyncResource(
    library.trackChanges(() => api.suggest_versions({ id: null, limit })),
  );
  const totalCount = $derived((waiting.value?.length ?? 0) + (suggestions.value?.length ?? 0));
  const hasMore = $derived(waiting.value?.length === limit || suggestions.value?.length === limit);
  let isDialogOpen = $state(false);

  /** The document for whose decisions a new holder is being chosen. */
  let source = $state.raw<DecisionHolder>();
  let query = $state("");
  const candidates = new AsyncResource(() =>
    source
      ? api.search({
          request: { query, sort: "relevance", offset: 0, limit: MAX_CANDIDATES, exact: true, typing: true },
        })
      : undefined,
  );

  async function attachDecisions(sourceId: DocumentId, document: DocumentId) {
    await library.applyEdit({ type: "attach_decisions", source: sourceId, document });
    source = undefined;
  }
</script>

{#if totalCount}
  <button class="quiet" onclick={() => (isDialogOpen = true)}>
    <FileClock />Waiting<span class="count">{formatCount(totalCount)}{hasMore ? "+" : ""}</span>
  </button>
{/if}

{#if isDialogOpen && source}
  {const sourceId = $derived(source.id)}
  <Dialog title="Attach to a document" width={640} onclose={() => (source = undefined)}>
    <p class="muted">From {formatShortPath(source.path)}: {source.decisions.join(", ")}</p>
    <input
      class="field"
      aria-label="Find the document"
      placeholder="Find the document"
      data-first
      bind:value={query}
    />
    <ul class="lines">
      {#each candidates.value?.hits ?? [] as hit (hit.id)}
        <li class="row">
          <FormatBadge format={hit.format} />
          <div class="grow">
            <h3 class="clip">{hit.title}</h3>
            <p class="muted clip" title={hit.path}>{formatShortPath(hit.path)}</p>
          </div>
          <button
            class="button"
            aria-label="Attach to {hit.title}"
            onclick={() => attachDecisions(sourceId, hit.id)}
          >
            Attach
          </button>
        </li>
      {:else}
        <li class="row">No document matches.</li>
      {/each}
    </ul>
  </Dialog>
{:else if isDialogOpen}
  <Dialog title="Decisions that wait for a document" width={680} onclose={() => (isDialogOpen = false)}>
    {#each suggestions.value ?? [] as suggestion (suggestion)}
      <VersionNotice {suggestion} subject={formatShortPath(suggestion.path)} />
    {/each}
    {#if waiting.value?.length}
      <p class="muted">These files are gone or were replaced. Their tags return when they do.</p>
      <ul class="lines">
        {#each waiting.value as holder (holder.id)}
          <li class="row">
            <div class="grow">
              <h3 class="clip" title={holder.path}>{formatShortPath(holder.path)}</h3>
              <p class="muted clip">{holder.decisions.join(", ")}</p>
            </div>
            <button
              class="quiet"
              onclick={() => library.applyEdit({ type: "discard_decisions", source: holder.id })}
            >
              Discard
            </button>
            <button class="button" onclick={() => ([source, query] = [holder, ""])}>Attach to…</button>
          </li>
        {/each}
      </ul>
    {:else if !totalCount}
      <p>No decision is waiting.</p>
    {/if}
    {#if hasMore}
      <button class="link" onclick={() => (limit += PAGE_SIZE)}>Show more</button>
    {/if}
  </Dialog>
{/if}

<style>
  h3 {
    font-weight: 500;
  }
  .field {
    flex: none;
    height: 32px;
  }
</style>
