<!-- A PDF's pages in a vertical scroll container. -->
<script lang="ts" module>
  import { PersistedState } from "$lib/persisted-state.svelte";

  const zoom = new PersistedState("page zoom", 1);
</script>

<script lang="ts">
  import type { DocumentId, HighlightTarget, HitLocation } from "$lib/api";
  import Minus from "@lucide/svelte/icons/minus";
  import Plus from "@lucide/svelte/icons/plus";
  import PdfPage from "./PdfPage.svelte";

  interface Props {
    id: DocumentId;
    highlightTarget: HighlightTarget;
    pageCount: number;
    hits: HitLocation[];
    currentHitIndex: number;
    /** The page to scroll to when there is no current hit. */
    initialPage: number | undefined;
  }
  const { id, highlightTarget, pageCount, hits, currentHitIndex, initialPage }: Props = $props();
  const [PADDING_PX, MAX_PAGE_WIDTH_PX, ZOOM_STEP, MAX_ZOOM] = [12, 860, 0.25, 3];
  let containerWidth = $state(0);
  const width = $derived(Math.min(containerWidth - 2 * PADDING_PX, MAX_PAGE_WIDTH_PX) * zoom.value);
  /** Rounded up to a multiple of 200, so that a resize does not render each page at every width. */
  const pixelWidth = $derived(Math.ceil((width * Math.max(1.5, devicePixelRatio)) / 200) * 200);
  const scrollTarget = $derived.by(() => {
    const page = hits[currentHitIndex]?.page;
    if (!page) return { page: initialPage, index: -1, count: 1 };
    const firstHitIndex = hits.findIndex((hit) => hit.page === page);
    return {
      page,
      index: currentHitIndex - firstHitIndex,
      count: hits.findLastIndex((hit) => hit.page === page) - firstHitIndex + 1,
    };
  });
</script>

<div class="frame column grow">
  <!-- Focusable, so that the keyboard can scroll it. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div
    class="pages grow"
    role="region"
    aria-label="Pages"
    tabindex="0"
    style:padding="{PADDING_PX}px"
    style:--page-width="{width}px"
    bind:clientWidth={containerWidth}
  >
    {#each { length: pageCount }, index}
      <PdfPage
        {id}
        {highlightTarget}
        {pixelWidth}
        page={index + 1}
        hit={scrollTarget.page === index + 1 ? scrollTarget : undefined}
      />
    {/each}
  </div>
  <div class="tools">
    <button
      class="icon"
      aria-label="Smaller"
      title="Smaller"
      disabled={zoom.value <= 1}
      onclick={() => (zoom.value -= ZOOM_STEP)}
    >
      <Minus />
    </button>
    <button
      class="icon"
      aria-label="Larger"
      title="Larger"
      disabled={zoom.value >= MAX_ZOOM}
      onclick={() => (zoom.value += ZOOM_STEP)}
    >
      <Plus />
    </button>
  </div>
</div>

<style>
  .frame {
    position: relative;
    border-top: 1px solid var(--line);
    background: var(--chrome);
  }
  .pages {
    min-height: 0;
    overflow: auto;
  }
</style>
