<!-- The saved searches and the facets, with counts for the current query. -->
<script lang="ts">
  import { buildTagMenu } from "$features/tags/actions";
  import { buildTopicMenu } from "$features/topics/actions";
  import { api, type FacetCounts } from "$lib/api";
  import { formatCount, foldText } from "$lib/format";
  import { attachRovingFocus } from "$lib/keyboard";
  import { library } from "$lib/library.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import FilterField from "$lib/ui/FilterField.svelte";
  import { openMenu } from "$lib/ui/overlays.svelte";
  import Bookmark from "@lucide/svelte/icons/bookmark";
  import File from "@lucide/svelte/icons/file";
  import Files from "@lucide/svelte/icons/files";
  import FolderIcon from "@lucide/svelte/icons/folder";
  import Hash from "@lucide/svelte/icons/hash";
  import LayoutGrid from "@lucide/svelte/icons/layout-grid";
  import Pin from "@lucide/svelte/icons/pin";
  import Tag from "@lucide/svelte/icons/tag";
  import Trash from "@lucide/svelte/icons/trash-2";
  import Facet from "./Facet.svelte";

  const { counts, showsResults }: { counts: FacetCounts | undefined; showsResults: boolean } = $props();
  const savedSearches = new AsyncResource(library.trackChanges(() => api.list_saved_searches()));
  let filter = $state("");
  const tags = $derived(counts?.tags.filter((tag) => foldText(tag.name).includes(foldText(filter))) ?? []);
  // If only one top-level topic matches, its sub-topics are listed too.
  const rootTopics = $derived(counts?.topics.filter((topic) => topic.parent === null) ?? []);
  const topics = $derived(
    rootTopics.length === 1
      ? (counts?.topics ?? [])
      : rootTopics.toSorted((a, b) => b.documents - a.documents),
  );

  const deleteSavedSearch = (name: string) => library.applyEdit({ type: "forget_search", name });
</script>

<nav class="sidebar scroll" aria-label="Filters">
  <div {@attach attachRovingFocus}>
    <button class="item" aria-current={!showsResults} onclick={navigation.goHome}>
      <LayoutGrid /><span class="grow">All tags</span>
      <span class="count">{formatCount(library.status.value?.tags ?? 0)}</span>
    </button>
    <button
      class="item"
      aria-current={showsResults && !navigation.hasQuery}
      onclick={navigation.listAllDocuments}
    >
      <Files /><span class="grow">All documents</span>
      <span class="count">{formatCount(library.status.value?.documents ?? 0)}</span>
    </button>
    {#each savedSearches.value ?? [] as { name, query } (name)}
      <button
        class="item saved"
        title={query}
        aria-current={navigation.query.trim() === query}
        onclick={() => navigation.setQuery(query)}
        oncontextmenu={(event) =>
          openMenu(event, [{ label: "Forget this search", icon: Trash, run: () => deleteSavedSearch(name) }])}
      >
        <Bookmark /><span class="clip">{name}</span>
      </button>
    {/each}
  </div>

  <!-- The home screen already shows the tags in the main area. -->
  {#if showsResults && counts?.tags.length}
    <Facet title="Tags" items={tags} rowCount={8} buildMenu={(tag) => buildTagMenu([tag])}>
      {#snippet control()}<FilterField label="Filter" bind:value={filter} />{/snippet}
      {#snippet icon(tag)}
        {const Icon = $derived(tag.pinned ? Pin : tag.source !== "auto" ? Tag : Hash)}
        <Icon color={tag.colour ?? (tag.source !== "auto" ? "var(--accent)" : undefined)} />
      {/snippet}
    </Facet>
  {/if}
  <Facet title="Topics" items={topics} rowCount={showsResults ? 6 : 10} buildMenu={buildTopicMenu}>
    {#snippet icon(topic)}
      <span
        class={["dot", { nested: topic.parent !== null }]}
        style:background={library.getTopicColour(topic)}
      ></span>
    {/snippet}
  </Facet>
  <Facet title="Folders" items={counts?.folders ?? []}>
    {#snippet icon()}<FolderIcon />{/snippet}
  </Facet>
  <Facet
    title="Types"
    items={counts?.types.map((type) => ({ ...type, name: type.name.toUpperCase() })) ?? []}
  >
    {#snippet icon()}<File />{/snippet}
  </Facet>
</nav>

<style>
  .dot {
    margin: 0 3.5px;
  }
  .nested {
    width: 6px;
    height: 6px;
    margin-left: 16px;
  }
</style>
