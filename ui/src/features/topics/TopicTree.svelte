<!-- The topic hierarchy. Clicking a topic lists its documents and highlights them on the map. -->
<script lang="ts">
  import type { Topic } from "$lib/api";
  import { formatCount, formatPlural } from "$lib/format";
  import { attachRovingFocus } from "$lib/keyboard";
  import { library } from "$lib/library.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import { openMenu } from "$lib/ui/overlays.svelte";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import Shapes from "@lucide/svelte/icons/shapes";
  import { SvelteMap } from "svelte/reactivity";
  import { buildTopicMenu, UNSORTED_TOPIC_ID } from "./actions";

  const listChildren = (parent: number | null) => library.topics.filter((topic) => topic.parent === parent);
  const rootTopics = $derived(listChildren(null));
  /** Explicit expansion states. By default, a topic is expanded while it or a sub-topic is selected. */
  const expansionOverrides = new SvelteMap<number, boolean>();
  const isTopicExpanded = (topic: Topic) =>
    expansionOverrides.get(topic.id) ??
    [topic, ...listChildren(topic.id)].some(({ filter }) => navigation.hasFilter(filter));
</script>

{#snippet topicRow(topic: Topic)}
  {const openTopicMenu = $derived((event: MouseEvent) => openMenu(event, buildTopicMenu(topic)))}
  {const isEditable = $derived(navigation.hasFilter(topic.filter) && topic.id !== UNSORTED_TOPIC_ID)}
  <button
    class="item grow"
    title={topic.name}
    aria-pressed={navigation.hasFilter(topic.filter)}
    onclick={(event) => navigation.handleFilterClick(event, topic, true)}
    oncontextmenu={openTopicMenu}
  >
    <span class="dot" style:background={library.getTopicColour(topic)}></span>
    <span class="grow name">{topic.name}</span>
    {#if !isEditable}<span class="count">{formatCount(topic.documents)}</span>{/if}
  </button>
  {#if isEditable}
    <button class="icon" aria-label="Change this topic" title="Change this topic" onclick={openTopicMenu}>
      <Ellipsis />
    </button>
  {/if}
{/snippet}

<nav class="sidebar scroll" aria-label="Topics" {@attach attachRovingFocus}>
  <button class="item" aria-current={!navigation.hasQuery} onclick={navigation.clearQuery}>
    <Shapes /><span class="grow">
      {formatPlural(rootTopics.filter(({ id }) => id !== UNSORTED_TOPIC_ID).length, "topic")}
    </span>
    <span class="count">{formatCount(library.status.value?.documents ?? 0)}</span>
  </button>
  <ul class="tree">
    {#each rootTopics as topic (topic.id)}
      {const children = $derived(listChildren(topic.id))}
      {const isExpanded = $derived(isTopicExpanded(topic))}
      <li>
        <div class="row line">
          {#if children.length}
            <button
              class="expander"
              aria-label="Sub-topics of {topic.name}"
              aria-expanded={isExpanded}
              onclick={() => expansionOverrides.set(topic.id, !isExpanded)}
            >
              <ChevronRight />
            </button>
          {/if}
          {@render topicRow(topic)}
        </div>
        {#if isExpanded && children.length}
          <ul>
            {#each children as child (child.id)}<li class="row line nested">
                {@render topicRow(child)}
              </li>{/each}
          </ul>
        {/if}
      </li>
    {/each}
  </ul>
</nav>

<style>
  .tree {
    margin-top: 8px;
  }
  .line {
    position: relative;
    gap: 0;
    padding-left: 18px;
  }
  .line .item {
    align-items: baseline;
    height: auto;
    padding-block: 4.5px;
  }
  .name {
    overflow-wrap: anywhere;
  }
  .nested {
    padding-left: 34px;
    color: var(--soft);
  }
  .nested .dot {
    width: 6px;
    height: 6px;
    translate: 0 -1px;
  }
  .expander {
    position: absolute;
    inset: 0 auto auto 0;
    display: grid;
    place-content: center;
    width: 18px;
    height: 28px;
    border-radius: 5px;
    color: var(--muted);
  }
  .expander :global(svg) {
    width: 13px;
  }
  [aria-expanded="true"] :global(svg) {
    rotate: 90deg;
  }
</style>
