<!-- The search results, with a toolbar to sort them, save the search or edit the selection. -->
<script lang="ts">
  import { createCorrectionAction } from "$features/document/corrections";
  import { promptAddRule, promptAddTag, promptRemoveTag, buildTagMenu } from "$features/tags/actions";
  import TagSuggestions from "$features/tags/TagSuggestions.svelte";
  import { buildMoveMenu } from "$features/topics/actions";
  import type { DocumentId, Sort } from "$lib/api";
  import { formatCount, formatPlural } from "$lib/format";
  import { library } from "$lib/library.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import type { AsyncResource } from "$lib/async-resource.svelte";
  import AsyncContent from "$lib/ui/AsyncContent.svelte";
  import EmptyState from "$lib/ui/EmptyState.svelte";
  import { showPrompt, openMenu } from "$lib/ui/overlays.svelte";
  import BookmarkPlus from "@lucide/svelte/icons/bookmark-plus";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import SearchX from "@lucide/svelte/icons/search-x";
  import WandSparkles from "@lucide/svelte/icons/wand-sparkles";
  import HitList from "./HitList.svelte";
  import type { PagedResults } from "./paged-results.svelte";

  const { resultsResource }: { resultsResource: AsyncResource<PagedResults> } = $props();
  const searchKey = $derived(resultsResource.value?.key);
  /** Resets to empty when `searchKey` changes. */
  let selectedIds: DocumentId[] = $derived((void searchKey, []));
  const singleChip = $derived(
    navigation.chips.length === 1 && !navigation.text.trim() ? navigation.chips[0] : undefined,
  );
  const singleTag = $derived(
    resultsResource.value?.results.counts?.tags.find((tag) => tag.filter === singleChip?.source),
  );

  const promptSaveSearch = () =>
    showPrompt({
      title: "Save this search",
      detail: "It stays in the sidebar, and finds new documents too.",
      inputLabel: "Name",
      value: [...navigation.chips.map((chip) => chip.value), navigation.text].join(" ").trim(),
      confirmLabel: "Save",
      run: (name) => library.applyEdit({ type: "save_search", name, query: navigation.query.trim() }),
    });
</script>

<section class="results column grow" aria-label="Results" data-query={resultsResource.value?.request.query}>
  <AsyncContent resource={resultsResource} loadingText="Searching…">
    {#snippet children(pagedResults)}
      {const { total, related, correction } = $derived(pagedResults.results)}
      <div class="toolbar">
        {#if selectedIds.length > 1}
          <h2 class="grow clip">{formatCount(selectedIds.length)} selected</h2>
          <button class="quiet" data-action="add-tag" onclick={() => promptAddTag(selectedIds)}>
            Add tag…
          </button>
          <button
            class="icon"
            aria-label="More for the selected documents"
            onclick={(event) =>
              openMenu(event, [
                { label: "Remove a tag…", run: () => promptRemoveTag(selectedIds) },
                createCorrectionAction(selectedIds),
                ...buildMoveMenu(selectedIds),
              ])}
          >
            <Ellipsis />
          </button>
        {:else}
          <div class="grow clip" role="status">
            <h2>{formatPlural(total - related, "document")}</h2>
            {#if related}<span class="muted related">and {formatCount(related)} related</span>{/if}
          </div>
          <select
            class="field"
            aria-label="Sort by"
            value={navigation.sort}
            onchange={(event) => navigation.replaceState({ sort: event.currentTarget.value as Sort })}
          >
            <option value="relevance">Relevance</option>
            <option value="date">Newest</option>
            <option value="title">Title</option>
          </select>
          {#if navigation.hasQuery}
            <button
              class="icon"
              aria-label="Save this search"
              title="Save this search"
              data-action="save-search"
              onclick={promptSaveSearch}
            >
              <BookmarkPlus />
            </button>
            <button
              class="icon"
              aria-label="Make a rule"
              title="Make a rule: tag whatever matches"
              onclick={() => promptAddRule(navigation.query.trim())}
            >
              <WandSparkles />
            </button>
          {/if}
          {#if singleTag}
            <button
              class="icon"
              aria-label="Change this tag"
              title="Change this tag"
              onclick={(event) => openMenu(event, buildTagMenu([singleTag]))}
            >
              <Ellipsis />
            </button>
          {/if}
        {/if}
      </div>
      {#if correction}
        <p class="correction">
          Did you mean <button class="link" onclick={() => navigation.setQuery(correction)}>
            {correction}
          </button>?
        </p>
      {/if}
      {#if singleTag}<TagSuggestions name={singleTag.name} />{/if}
      {#if total}
        <HitList {pagedResults} bind:selectedIds />
      {:else}
        <EmptyState
          icon={SearchX}
          title="No documents match"
          detail={library.progress
            ? "More documents are still being read."
            : "Try fewer words, or remove a filter."}
        >
          <button class="button" onclick={navigation.clearQuery}>Clear the search</button>
        </EmptyState>
      {/if}
    {/snippet}
  </AsyncContent>
</section>

<style>
  .toolbar {
    gap: 4px;
  }
  h2 {
    display: inline;
  }
  .related {
    margin-left: 2px;
  }
  select {
    flex: none;
    border-color: transparent;
    background-color: transparent;
    color: var(--soft);
  }
  select:hover {
    background-color: var(--hover);
  }
  .correction {
    padding: 9px 20px;
    border-bottom: 1px solid var(--line);
  }
</style>
