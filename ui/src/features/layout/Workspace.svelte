<!-- The main area: the active view and the document pane. -->
<script lang="ts">
  import DocumentPane from "$features/document/DocumentPane.svelte";
  import DropView from "$features/drop/DropView.svelte";
  import { createResultsResource } from "$features/results/paged-results.svelte";
  import ResultsPane from "$features/results/ResultsPane.svelte";
  import Sidebar from "$features/sidebar/Sidebar.svelte";
  import TagView from "$features/tags/TagView.svelte";
  import TopicMapView from "$features/topics/TopicMapView.svelte";
  import TopicTree from "$features/topics/TopicTree.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import Splitter from "$lib/ui/Splitter.svelte";

  const resultsResource = createResultsResource();
  const counts = $derived(resultsResource.value?.results.counts ?? undefined);
  // The home screen stays until the first query returns; otherwise the unfiltered list would flash.
  const hasQueryResults = $derived(
    navigation.hasQuery && (!!resultsResource.errorMessage || !!resultsResource.value?.request.query.trim()),
  );
  const showsResults = $derived(hasQueryResults || navigation.isListingAll);
  const hasOpenDocument = $derived(navigation.documentId !== undefined);
  /** Beside an open document, only the list or the map is shown: the one from which it was opened. */
  const isOpenedFromList = $derived(hasOpenDocument && navigation.hasQuery && navigation.hit !== undefined);
</script>

{#snippet sidebarSplitter()}<Splitter
    label="Width of the sidebar"
    variable="--sidebar-wanted"
    side="right"
  />{/snippet}

<main class={["grow", { reading: hasOpenDocument }]} aria-busy={resultsResource.isLoading}>
  {#if navigation.view === "tags"}
    <Sidebar {counts} {showsResults} />
    {@render sidebarSplitter()}
    {#if showsResults}<ResultsPane {resultsResource} />{:else}<TagView />{/if}
  {:else if navigation.view === "topics"}
    <TopicTree />
    {@render sidebarSplitter()}
    <div class={["map-pane grow", { hidden: isOpenedFromList }]}><TopicMapView /></div>
    {#if isOpenedFromList || (hasQueryResults && !hasOpenDocument)}<div
        class={["results-pane", { expanded: isOpenedFromList }]}
      >
        <ResultsPane {resultsResource} />
      </div>{/if}
  {:else}
    <DropView />
  {/if}
  {#if navigation.documentId !== undefined}
    <Splitter label="Width of the document" variable="--document-wanted" side="left" />
    <DocumentPane id={navigation.documentId} />
  {/if}
</main>

<style>
  main {
    position: relative;
    display: flex;
    min-height: 0;
  }
  .results-pane {
    display: flex;
    flex: none;
    width: clamp(320px, 29vw, 460px);
    border-left: 1px solid var(--line);
  }
  .map-pane {
    display: flex;
  }
  .hidden {
    display: none;
  }
  .expanded {
    flex: 1;
    border: 0;
  }
  /* The viewport is this narrow only when the page is zoomed in. */
  @media (width < 880px) {
    .reading > :global(.sidebar) {
      display: none;
    }
  }
</style>
