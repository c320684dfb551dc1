<!-- A document's pages or text, scrolled to a hit, and its related documents. -->
<script lang="ts">
  import DocumentLinks from "$features/results/DocumentLinks.svelte";
  import { api, type Document, type HighlightTarget } from "$lib/api";
  import { formatCount, formatPlural } from "$lib/format";
  import { library } from "$lib/library.svelte";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import AsyncContent from "$lib/ui/AsyncContent.svelte";
  import DocumentText from "$lib/ui/DocumentText.svelte";
  import SegmentedControl from "$lib/ui/SegmentedControl.svelte";
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronUp from "@lucide/svelte/icons/chevron-up";
  import { untrack } from "svelte";
  import PdfViewer from "./PdfViewer.svelte";

  const props: { document: Document; highlightTarget: HighlightTarget; paragraph: number | null } = $props();
  // Compared by value: each library change refetches `document`, which must not reset the preview.
  const id = $derived(props.document.id);
  const documentState = $derived(props.document.state);
  const { type, text } = $derived(props.highlightTarget);
  /** Changed keyphrases indicate that the file's content has changed. */
  const contentVersion = $derived(JSON.stringify(props.document.keyphrases));
  const previewKey = $derived(`${id} ${documentState} ${contentVersion} ${type} ${text}`);

  /** The paragraph around which a long text is fetched. `null` selects that of the best hit. */
  let around = $derived((void previewKey, untrack(() => props.paragraph)));
  const preview = new AsyncResource(async () => {
    const highlightTarget = { type, text };
    return {
      id,
      highlightTarget,
      previewKey,
      around,
      ...(await api.get_preview({ id, target: highlightTarget, around })),
    };
  });
  const loadedKey = $derived(preview.value?.previewKey);
  const hits = $derived(preview.value?.hits ?? []);
  const NO_HIT = -1;
  let currentHitIndex = $derived((void loadedKey, untrack(() => preview.value?.best ?? NO_HIT)));

  type Tab = "pages" | "text" | "related";
  let requestedTab = $state<Tab>("pages");
  const hasPages = $derived(!!preview.value?.pages && documentState !== "offline");
  const tab = $derived(requestedTab === "pages" && !hasPages ? "text" : requestedTab);
  const related = new AsyncResource(
    library.trackChanges(() => (tab === "related" ? api.list_related({ id, limit: 12 }) : undefined)),
  );

  // Selecting a keyphrase or tag leaves the Related tab, so that the highlight is visible.
  $effect(() => {
    if (type !== "query" && text && untrack(() => requestedTab) === "related") requestedTab = "pages";
  });

  function moveToHit(offset: number) {
    const nextHitIndex = hits.findIndex(({ paragraph }) => paragraph >= (around ?? 0));
    const targetIndex =
      currentHitIndex === NO_HIT ? Math.max(0, nextHitIndex) + Math.min(0, offset) : currentHitIndex + offset;
    currentHitIndex = (targetIndex + hits.length) % hits.length;
    const { first = 0, paragraphs = [] } = preview.value ?? {};
    const paragraph = hits[currentHitIndex]?.paragraph ?? first;
    if (!paragraphs[paragraph - first]) around = paragraph;
  }

  const loadParagraph = (paragraph: number) => ([around, currentHitIndex] = [paragraph, NO_HIT]);
</script>

<div class="preview column grow">
  <div class="bar row">
    <SegmentedControl
      label="Preview"
      value={tab}
      onselect={(tab) => (requestedTab = tab)}
      options={[
        ...(hasPages ? [{ value: "pages" as const, label: "Pages" }] : []),
        { value: "text" as const, label: "Text" },
        { value: "related" as const, label: "Related" },
      ]}
    />
    <span class="grow"></span>
    {#if hits.length && tab !== "related"}
      <span class="count hits" role="status">
        {currentHitIndex === NO_HIT
          ? formatPlural(hits.length, "hit")
          : `${formatCount(currentHitIndex + 1)} of ${formatCount(hits.length)}`}
      </span>
      <button
        class="icon"
        aria-label="Previous hit"
        title="Previous hit"
        data-action="previous-hit"
        onclick={() => moveToHit(-1)}
      >
        <ChevronUp />
      </button>
      <button
        class="icon"
        aria-label="Next hit"
        title="Next hit"
        data-action="next-hit"
        onclick={() => moveToHit(1)}
      >
        <ChevronDown />
      </button>
    {/if}
  </div>
  {#if tab === "related"}
    <AsyncContent resource={related} loadingText="Finding related documents…">
      {#snippet children(hits)}
        <div class="content scroll">
          <DocumentLinks {hits} />
          {#if !hits.length}<p class="muted">Nothing in the library is close to this document yet.</p>{/if}
        </div>
      {/snippet}
    </AsyncContent>
  {:else}
    <AsyncContent resource={preview} loadingText="Loading the preview…">
      {#snippet children({ id, highlightTarget, pages, paragraphs, first, length, around })}
        {const start = $derived(around === null ? undefined : around - first)}
        {const end = $derived(first + paragraphs.length)}
        {#if tab === "pages" && pages}
          {#key id}<PdfViewer
              {id}
              {highlightTarget}
              pageCount={pages}
              {hits}
              {currentHitIndex}
              initialPage={paragraphs[start ?? -1]?.page ?? undefined}
            />{/key}
        {:else}
          {#key `${id} ${first}`}
            <!-- Focusable, so that the keyboard can scroll it. -->
            <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
            <div class="content scroll" role="region" aria-label="Text" tabindex="0">
              {#if first > 0}<button class="button" onclick={() => loadParagraph(first - 1)}>
                  Earlier text
                </button>{/if}
              <DocumentText {paragraphs} currentMark={currentHitIndex} initialParagraph={start} />
              {#if end < length}<button class="button" onclick={() => loadParagraph(end)}>
                  Later text
                </button>{/if}
              {#if !length}<p class="muted">
                  It has no text yet. A scan is read after the other documents.
                </p>{/if}
            </div>
          {/key}
        {/if}
      {/snippet}
    </AsyncContent>
  {/if}
</div>

<style>
  .bar {
    flex: none;
    gap: 0;
    padding: 8px 12px 8px 20px;
  }
  .bar :global(.segmented button) {
    height: 22px;
    font-size: var(--small);
  }
  .hits {
    margin-right: 6px;
  }
  .content {
    padding: 6px 20px 24px;
  }
  .button {
    display: flex;
    margin: 12px auto;
  }
</style>
