<!-- One topic with its tags. A tag's font size and colour intensity grow with its document count. -->
<script lang="ts">
  import { buildTopicMenu } from "$features/topics/actions";
  import type { Tag, TagGroup } from "$lib/api";
  import { formatCount, formatPlural } from "$lib/format";
  import { attachRovingFocus } from "$lib/keyboard";
  import { library } from "$lib/library.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import { measureText } from "$lib/measure-text";
  import { openMenu } from "$lib/ui/overlays.svelte";
  import { packFirstFit } from "./bin-packing";
  import TagName from "./TagName.svelte";

  interface Props {
    group: TagGroup;
    /** Returns 0 for the least frequent tags, up to 1 for the most frequent. */
    getWeight: (tag: Tag) => number;
    lineCount: number;
    /** The selected tags by name; `undefined` outside selection mode. */
    selectedTags: Map<string, Tag> | undefined;
    onclick: (event: MouseEvent, tag: Tag) => void;
    onmenu: (event: MouseEvent, tag: Tag) => void;
  }
  const { group, getWeight, lineCount, selectedTags, onclick, onmenu }: Props = $props();
  const { topic, tags } = $derived(group);
  const name = $derived(
    topic?.name ??
      (tags[0]?.pinned ? "Pinned and your own" : tags[0]?.source !== "auto" ? "Your tags" : "More tags"),
  );

  const GAP_PX = 6;
  const MORE_BUTTON_WIDTH_PX = 44;
  const getFontSize = (tag: Tag) => 12 + Math.round(getWeight(tag) * 4);
  /** Estimates the rendered width of `TagName`: the name, padding, icon and count. */
  function estimateWidth(tag: Tag) {
    const widthEm = measureText(tag.name) + (tag.source !== "auto" || tag.pinned || tag.colour ? 2.8 : 1.2);
    return widthEm * getFontSize(tag) + 11 * measureText(` ${formatCount(tag.documents)} `) + GAP_PX;
  }

  let width = $state(0);
  let isExpanded = $state(false);
  const visibleTags = $derived.by(() => {
    if (!width) return [];
    const packed = packFirstFit(tags, estimateWidth, width + GAP_PX, lineCount);
    return packed.length === tags.length
      ? packed
      : packFirstFit(tags, estimateWidth, width + GAP_PX, lineCount, MORE_BUTTON_WIDTH_PX);
  });
  const overflowTags = $derived(tags.filter((tag) => !visibleTags.includes(tag)));
</script>

<div
  class={["card", { wide: !topic }]}
  style:--topic={topic && library.getTopicColour(topic)}
  {@attach attachRovingFocus}
>
  <h3>
    {#if topic}
      <button
        class="item"
        title="{topic.name}: {formatPlural(topic.documents, 'document')}"
        onclick={(event) => navigation.handleFilterClick(event, topic)}
        oncontextmenu={(event) => openMenu(event, buildTopicMenu(topic))}
      >
        <span class="dot"></span>
        <span class="grow clip">{name}</span>
        <span class="count">{formatCount(topic.documents)}</span>
      </button>
    {:else}
      <span class="item">{name}</span>
    {/if}
  </h3>
  <div class="wrap" style:gap="{GAP_PX}px" bind:clientWidth={width}>
    {#each isExpanded ? [...visibleTags, ...overflowTags] : visibleTags as tag (tag.name)}
      <button
        class={["tag-button", { heavy: getWeight(tag) > 0.4 }]}
        style:--tag-size="{getFontSize(tag)}px"
        style:--tint-ratio="{6 + Math.round(getWeight(tag) * 16)}%"
        aria-pressed={selectedTags?.has(tag.name)}
        onclick={(event) => onclick(event, tag)}
        oncontextmenu={(event) => onmenu(event, tag)}
      >
        <TagName {tag} />
      </button>
    {/each}
    {#if width && overflowTags.length}
      <button
        class="more count"
        title="{isExpanded ? 'Fewer' : 'More'} tags in {name}"
        aria-expanded={isExpanded}
        onclick={() => (isExpanded = !isExpanded)}
      >
        {isExpanded ? "Fewer" : `+${formatCount(overflowTags.length)}`}
      </button>
    {/if}
  </div>
</div>

<style>
  .card {
    --tag-height: 26px;
    padding: 8px 14px 14px;
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--card);
  }
  .wide {
    grid-column: 1 / -1;
  }
  h3 {
    margin: 0 -8px 6px;
  }
  .dot {
    background: var(--topic);
  }
  .tag-button {
    --fill: color-mix(in srgb, var(--topic, var(--muted)) var(--tint-ratio), var(--card));
  }
  .heavy {
    --tag-text: var(--text);
    font-weight: 500;
  }
  .more {
    height: var(--tag-height);
    padding: 0 6px;
    border-radius: 6px;
  }
  .more:hover {
    background: var(--hover);
  }
</style>
