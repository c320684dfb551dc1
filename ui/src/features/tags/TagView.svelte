<!-- The home screen: the library's tags, grouped by topic and weighted by document count. -->
<script lang="ts">
  import StatusBanners from "$features/status/StatusBanners.svelte";
  import { api, type Tag } from "$lib/api";
  import { formatPlural } from "$lib/format";
  import { COMMAND_KEY_LABEL } from "$lib/keyboard";
  import { library } from "$lib/library.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import AsyncContent from "$lib/ui/AsyncContent.svelte";
  import EmptyState from "$lib/ui/EmptyState.svelte";
  import FilterField from "$lib/ui/FilterField.svelte";
  import { openMenu } from "$lib/ui/overlays.svelte";
  import Ban from "@lucide/svelte/icons/ban";
  import SearchX from "@lucide/svelte/icons/search-x";
  import { untrack } from "svelte";
  import { SvelteMap } from "svelte/reactivity";
  import {
    promptMergeTags,
    createColourEntry,
    setTagsHidden,
    createPinAction,
    buildTagMenu,
  } from "./actions";
  import TagPlaceholder from "./TagPlaceholder.svelte";
  import TagCard from "./TagCard.svelte";
  import TagMaintenance from "./TagMaintenance.svelte";

  let filter = $state("");
  const groupsResource = new AsyncResource(
    library.trackChanges(async () => ({ filter, groups: await api.list_tag_groups({ filter }) })),
  );
  const tagCount = $derived(library.status.value?.tags ?? 0);
  const listedTags = $derived(groupsResource.value?.groups.flatMap((group) => group.tags) ?? []);
  const documentCounts = $derived(
    listedTags.filter((tag) => tag.source === "auto").map((tag) => tag.documents),
  );
  const minDocumentCount = $derived(Math.max(2, Math.min(...documentCounts)));
  const maxDocumentCount = $derived(Math.max(3 * minDocumentCount, ...documentCounts));
  /** Logarithmic, because document counts are skewed. */
  const getWeight = ({ documents }: Tag) =>
    Math.min(
      1,
      Math.max(0, Math.log(documents / minDocumentCount) / Math.log(maxDocumentCount / minDocumentCount)),
    );

  const CARD_LAYOUT = { width: 290, gap: 14, lineHeight: 32, chromeHeight: 86, minLineCount: 4 };
  const viewport = $state({ width: 0, height: 0 });
  /** Lines of tags per card. With few cards, it grows so that they fill the viewport. */
  const lineCount = $derived.by(() => {
    const columnCount = Math.max(
      1,
      Math.floor((viewport.width + CARD_LAYOUT.gap) / (CARD_LAYOUT.width + CARD_LAYOUT.gap)),
    );
    const rowCount = Math.ceil((groupsResource.value?.groups.length ?? 0) / columnCount) || 1;
    return Math.max(
      CARD_LAYOUT.minLineCount,
      Math.floor((viewport.height / rowCount - CARD_LAYOUT.chromeHeight) / CARD_LAYOUT.lineHeight),
    );
  });

  let isSelecting = $state(false);
  /** The selection persists when `filter` changes. */
  const selection = new SvelteMap<string, Tag>();
  const selectedTags = $derived([...selection.values()]);
  const selectedNames = $derived([...selection.keys()]);
  // After an edit, the selected tags may no longer exist.
  $effect(() => {
    void library.editCount;
    untrack(stopSelecting);
  });

  function handleTagClick(event: MouseEvent, tag: Tag) {
    if (!isSelecting && !event.shiftKey) return navigation.handleFilterClick(event, tag);
    isSelecting = true;
    if (!selection.delete(tag.name)) selection.set(tag.name, tag);
  }

  function openTagMenu(event: MouseEvent, tag: Tag) {
    const excludeAction = {
      label: "Exclude",
      icon: Ban,
      run: () => navigation.toggleFilter(tag, { negated: true }),
    };
    openMenu(
      event,
      selection.has(tag.name)
        ? buildTagMenu(selectedTags)
        : [excludeAction, "separator", ...buildTagMenu([tag])],
    );
  }

  function stopSelecting() {
    isSelecting = false;
    selection.clear();
  }
</script>

<svelte:window
  onkeydown={(event) => event.key === "Escape" && !document.querySelector("dialog") && stopSelecting()}
/>

<section class="tag-view column grow" aria-label="Tags by topic">
  <AsyncContent resource={groupsResource} loadingText="Gathering the tags…">
    {#snippet children({ groups, filter: appliedFilter })}
      {#if groups.length || appliedFilter}
        <div class="toolbar">
          <h2>
            {isSelecting
              ? `${formatPlural(selectedTags.length, "tag")} selected`
              : formatPlural(tagCount, "tag")}
          </h2>
          <span class="usage-hint count clip">
            {isSelecting
              ? "Click the tags to change"
              : `Click to narrow, ${COMMAND_KEY_LABEL}-click to exclude, right-click to change`}
          </span>
          <span class="grow"></span>
          {#if isSelecting}
            <button
              class="quiet"
              disabled={!selectedNames.length}
              onclick={() => promptMergeTags(selectedNames)}
            >
              Merge…
            </button>
            <button
              class="quiet"
              disabled={!selectedNames.length}
              onclick={createPinAction(selectedTags).run}
            >
              {selectedNames.length ? createPinAction(selectedTags).label : "Pin"}
            </button>
            <button
              class="quiet"
              disabled={!selectedNames.length}
              onclick={(event) => openMenu(event, [createColourEntry(selectedNames)])}
            >
              Colour
            </button>
            <button
              class="quiet"
              disabled={!selectedNames.length}
              onclick={() => setTagsHidden(selectedNames, true)}
            >
              Hide
            </button>
          {:else}
            <TagMaintenance />
          {/if}
          <button
            class={isSelecting ? "button primary" : "quiet"}
            onclick={isSelecting ? stopSelecting : () => (isSelecting = true)}
          >
            {isSelecting ? "Done" : "Select"}
          </button>
          <div class="filter"><FilterField label="Filter tags" bind:value={filter} /></div>
        </div>
        <div class="page scroll column grow" bind:clientHeight={viewport.height}>
          <StatusBanners />
          {#if groups.length}
            <div
              class="cards"
              style:--min-width="{CARD_LAYOUT.width}px"
              style:gap="{CARD_LAYOUT.gap}px"
              bind:clientWidth={viewport.width}
            >
              {#each groups as group (group.topic?.id ?? group.tags[0]?.name)}
                <TagCard
                  {group}
                  {getWeight}
                  {lineCount}
                  selectedTags={isSelecting ? selection : undefined}
                  onclick={handleTagClick}
                  onmenu={openTagMenu}
                />
              {/each}
            </div>
            {#if !appliedFilter && tagCount > listedTags.length}
              <p class="rest count">These are the most used tags. The filter finds the others.</p>
            {/if}
          {:else}
            <EmptyState
              icon={SearchX}
              title="No tag has “{appliedFilter}” in its name"
              detail="It may still be in the documents."
            >
              <button class="button" onclick={() => navigation.setQuery(filter)}>Search the documents</button>
            </EmptyState>
          {/if}
        </div>
      {:else}
        <TagPlaceholder />
      {/if}
    {/snippet}
  </AsyncContent>
</section>

<style>
  .usage-hint {
    flex: 1 1 0;
    margin-left: 6px;
  }
  @media (width < 1180px) {
    .usage-hint {
      display: none;
    }
  }
  .toolbar {
    flex-wrap: wrap;
    justify-content: end;
    row-gap: 2px;
    height: auto;
    min-height: 48px;
    padding-block: 6px;
  }
  .toolbar h2 {
    flex: none;
  }
  .filter {
    flex: none;
    width: 170px;
  }
  .page {
    gap: 14px;
    padding: 18px 20px 24px;
    background: var(--board);
  }
  .cards {
    display: grid;
    flex: none;
    grid-template-columns: repeat(auto-fill, minmax(var(--min-width), 1fr));
  }
  .rest {
    align-self: center;
  }
</style>
