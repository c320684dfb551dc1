<!-- One facet of the sidebar: its first `rowCount` filters, expandable to all. -->
<script lang="ts" generics="T extends FacetCount">
  import type { FacetCount } from "$lib/api";
  import { formatCount } from "$lib/format";
  import { attachRovingFocus } from "$lib/keyboard";
  import { navigation } from "$lib/navigation.svelte";
  import { openMenu, type MenuEntry } from "$lib/ui/overlays.svelte";
  import Ban from "@lucide/svelte/icons/ban";
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    items: T[];
    rowCount?: number;
    icon: Snippet<[T]>;
    control?: Snippet;
    buildMenu?: (item: T) => MenuEntry[];
  }
  const { title, items, rowCount = 4, icon, control, buildMenu }: Props = $props();
  let isExpanded = $state(false);
  const isExpandable = $derived(items.length > rowCount + 1);

  function openItemMenu(event: MouseEvent, item: T) {
    const excludeAction = {
      label: "Exclude",
      icon: Ban,
      run: () => navigation.toggleFilter(item, { negated: true }),
    };
    openMenu(event, [excludeAction, ...(buildMenu?.(item) ?? [])]);
  }
</script>

{#if items.length || control}
  <section aria-label={title}>
    <div class="row head">
      <h2 class="label grow">{title}</h2>
      {@render control?.()}
    </div>
    <div {@attach attachRovingFocus}>
      {#each isExpandable && !isExpanded ? items.slice(0, rowCount) : items as item (item.filter)}
        <button
          class="item"
          title={item.name}
          aria-pressed={navigation.hasFilter(item.filter)}
          onclick={(event) => navigation.handleFilterClick(event, item)}
          oncontextmenu={(event) => openItemMenu(event, item)}
        >
          {@render icon(item)}
          <span class="grow clip">{item.name}</span>
          <span class="count">{formatCount(item.documents)}</span>
        </button>
      {/each}
      {#if isExpandable}
        <button class="item more muted" aria-expanded={isExpanded} onclick={() => (isExpanded = !isExpanded)}>
          {isExpanded ? "Show fewer" : `${items.length - rowCount} more`}
        </button>
      {/if}
    </div>
  </section>
{/if}

<style>
  section {
    margin-top: 14px;
  }
  .head {
    height: 26px;
    margin-bottom: 2px;
    padding-left: 8px;
  }
  .head :global(label) {
    width: 104px;
    height: 22px;
    font-size: var(--small);
  }
  .more {
    height: 24px;
    padding-left: 31px;
    font-size: var(--small);
  }
</style>
