<!-- One result: its title, snippet and tags. -->
<script lang="ts">
  import TagName from "$features/tags/TagName.svelte";
  import type { Hit } from "$lib/api";
  import { getParentDirectoryName } from "$lib/format";
  import { formatAmount, formatDate, formatOrigin, GUESSED_DATE_HINT, isDateGuessed } from "$lib/metadata";
  import { navigation } from "$lib/navigation.svelte";
  import FormatBadge from "$lib/ui/FormatBadge.svelte";
  import HighlightedText from "$lib/ui/HighlightedText.svelte";

  const { hit }: { hit: Hit } = $props();
  const STATE_LABELS = { ready: "", pending: "", failed: "Could not be read", offline: "Offline" };
</script>

<FormatBadge large format={hit.format} />
<div class="grow">
  <div class="row">
    <span class="title clip grow" dir="auto">{hit.title}</span>
    {#if STATE_LABELS[hit.state]}<span class="count state">{STATE_LABELS[hit.state]}</span>{/if}
    {#if hit.copies > 1}<span class="count">{hit.copies} copies</span>{/if}
    {#if hit.metadata.amount}<span class="amount">{formatAmount(hit.metadata)}</span>{/if}
    <span class="count" title={isDateGuessed(hit.metadata) ? GUESSED_DATE_HINT : undefined}>
      {isDateGuessed(hit.metadata) ? "≈ " : ""}{formatDate(hit.date)}
    </span>
  </div>
  <p class="snippet" dir="auto">
    {#if hit.snippet.length}<HighlightedText spans={hit.snippet} />{:else}{hit.path}{/if}
  </p>
  <div class="row">
    <div class="tags wrap grow">
      {#each hit.tags as tag, index (index)}
        <!-- Pointer only: the sidebar and the document pane give keyboard access to the same tags. -->
        <span
          role="presentation"
          onclick={(event) => {
            event.stopPropagation();
            navigation.handleFilterClick(event, tag);
          }}
        >
          <TagName {tag} />
        </span>
      {/each}
    </div>
    <span class="count clip location">
      {formatOrigin(hit.metadata) || getParentDirectoryName(hit.path)}{hit.page ? ` · page ${hit.page}` : ""}
    </span>
  </div>
</div>

<style>
  .title {
    font-size: 13.5px;
    font-weight: 600;
  }
  .amount {
    flex: none;
    color: var(--soft);
    font-size: var(--small);
    font-variant-numeric: tabular-nums;
  }
  .state {
    color: var(--danger);
  }
  .snippet {
    display: -webkit-box;
    height: 36px;
    margin: 2px 0 6px;
    overflow: hidden;
    color: var(--soft);
    font-size: 12.5px;
    line-height: 18px;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .tags {
    --tag-size: 11.5px;
    gap: 4px;
    height: 20px;
    overflow: hidden;
  }
  .location {
    max-width: 45%;
  }
  @container (width < 400px) {
    .location {
      display: none;
    }
  }
</style>
