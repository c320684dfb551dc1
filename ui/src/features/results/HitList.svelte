<!-- The virtualized result list: only the visible rows are in the DOM. -->
<script lang="ts">
  import { buildDocumentMenu } from "$features/document/actions";
  import { api, type DocumentId } from "$lib/api";
  import { isCommandKeyPressed } from "$lib/keyboard";
  import { navigation } from "$lib/navigation.svelte";
  import { openMenu } from "$lib/ui/overlays.svelte";
  import HitRow from "./HitRow.svelte";
  import type { PagedResults } from "./paged-results.svelte";
  import { DIVIDER_HEIGHT_PX, getVisibleRows, ROW_HEIGHT_PX, getRowTop } from "./virtual-list";

  let { pagedResults, selectedIds = $bindable() }: { pagedResults: PagedResults; selectedIds: DocumentId[] } =
    $props();
  const { total, related } = $derived(pagedResults.results);
  const dividerIndex = $derived(related ? total - related : Infinity);
  const searchKey = $derived(pagedResults.key);

  let list: HTMLElement;
  let scrollTop = $state(0);
  let height = $state(innerHeight);
  /** `cursorIndex` is the row that the arrow keys move; `anchorIndex` is the start of a Shift selection. */
  let cursorIndex = $state(-1);
  let anchorIndex = 0;
  const visibleRows = $derived(getVisibleRows(scrollTop, height, total));
  const highlightedIds = $derived(new Set(selectedIds.length > 1 ? selectedIds : [navigation.documentId]));

  $effect(() => {
    void searchKey;
    list.scrollTop = scrollTop = anchorIndex = 0;
    cursorIndex = -1;
  });

  $effect(() => {
    // Debounced, so that dragging the scroll bar does not fetch every page that it passes.
    const [rowsToFetch, source] = [visibleRows, pagedResults];
    const timer = setTimeout(() => rowsToFetch.forEach((index) => source.fetchHit(index)), 30);
    return () => clearTimeout(timer);
  });

  async function selectRow(index: number, event: MouseEvent | KeyboardEvent) {
    cursorIndex = index;
    const top = getRowTop(index, dividerIndex);
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT_PX - height));
    const hit = await pagedResults.fetchHit(index);
    const matchIds = event.shiftKey ? await api.list_matches({ request: pagedResults.request }) : [];
    if (!hit || cursorIndex !== index) return;
    if (event.shiftKey)
      return void (selectedIds = matchIds.slice(
        Math.min(anchorIndex, index),
        Math.max(anchorIndex, index) + 1,
      ));
    anchorIndex = index;
    const otherIds = [...highlightedIds].filter((id) => id !== undefined).filter((id) => id !== hit.id);
    const isToggle = event instanceof MouseEvent && isCommandKeyPressed(event);
    selectedIds = !isToggle ? [hit.id] : highlightedIds.has(hit.id) ? otherIds : [...otherIds, hit.id];
    if (selectedIds.length === 1) navigation.replaceState({ documentId: selectedIds[0], hit });
  }

  async function onkeydown(event: KeyboardEvent) {
    const rowsPerPage = Math.floor(height / ROW_HEIGHT_PX);
    const keyOffsets = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: rowsPerPage,
      PageUp: -rowsPerPage,
      Home: -total,
      End: total,
    };
    const offset = keyOffsets[event.key as keyof typeof keyOffsets];
    const hit = pagedResults.getHit(cursorIndex);
    if (offset) {
      event.preventDefault();
      selectRow(Math.max(0, Math.min(total - 1, cursorIndex + offset)), event);
    } else if (event.key === "Enter" && hit) {
      api.open_document({ id: hit.id });
    } else if (event.key === "a" && isCommandKeyPressed(event)) {
      event.preventDefault();
      selectedIds = await api.list_matches({ request: pagedResults.request });
    } else if (event.key === "Escape" && selectedIds.length > 1) {
      event.preventDefault();
      selectedIds = [];
    }
  }

  function openRowMenu(event: MouseEvent, index: number) {
    const hit = pagedResults.getHit(index);
    if (hit) openMenu(event, buildDocumentMenu(selectedIds.includes(hit.id) ? selectedIds : [hit.id]));
  }
</script>

<div
  bind:this={list}
  bind:clientHeight={height}
  class="list scroll grow"
  role="listbox"
  aria-label="Documents"
  aria-multiselectable="true"
  aria-activedescendant={visibleRows.includes(cursorIndex) && pagedResults.getHit(cursorIndex)
    ? `hit-${cursorIndex}`
    : undefined}
  tabindex="0"
  data-results
  onscroll={() => (scrollTop = list.scrollTop)}
  oncontextmenu={(event) => openRowMenu(event, cursorIndex)}
  {onkeydown}
>
  <div class="rows" style:height="{getRowTop(total, dividerIndex) + 6}px">
    {#if related}
      <div
        class="divider label row"
        aria-hidden="true"
        style:top="{dividerIndex * ROW_HEIGHT_PX}px"
        style:height="{DIVIDER_HEIGHT_PX}px"
      >
        Related by meaning
      </div>
    {/if}
    {#each visibleRows as index (index)}
      {const hit = $derived(pagedResults.getHit(index))}
      {#if hit}
        <!-- The list element has the focus and handles key events. -->
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
        <div
          id="hit-{index}"
          class={["hit", { cursor: index === Math.max(cursorIndex, 0) }]}
          role="option"
          aria-selected={highlightedIds.has(hit.id)}
          aria-posinset={index + 1}
          aria-setsize={total}
          style:top="{getRowTop(index, dividerIndex)}px"
          style:height="{ROW_HEIGHT_PX}px"
          onclick={(event) => selectRow(index, event)}
          ondblclick={() => api.open_document({ id: hit.id })}
          oncontextmenu={(event) => openRowMenu(event, index)}
        >
          <HitRow {hit} />
        </div>
      {/if}
    {/each}
  </div>
</div>

<style>
  .list {
    container-type: inline-size;
    outline: 0;
  }
  .rows {
    position: relative;
    margin: 6px 8px 0;
  }
  .hit,
  .divider {
    position: absolute;
    width: 100%;
    padding: 10px 12px;
  }
  .hit {
    display: flex;
    gap: 12px;
    border-radius: 9px;
    contain: strict;
  }
  .hit > :global(:first-child) {
    margin-top: 3px;
  }
  .hit:hover {
    background: var(--hover);
  }
  .hit[aria-selected="true"] {
    --fill: light-dark(#ffffff, #363a5c);
    background: var(--accent-wash);
  }
  .list:focus-visible .cursor {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  .divider::after {
    content: "";
    flex: 1;
    border-top: 1px solid var(--line);
  }
</style>
