<!-- A short list of documents. Clicking one opens it in the document pane. -->
<script lang="ts">
  import type { Hit } from "$lib/api";
  import { attachRovingFocus } from "$lib/keyboard";
  import { navigation } from "$lib/navigation.svelte";
  import FormatBadge from "$lib/ui/FormatBadge.svelte";

  const { hits }: { hits: Hit[] } = $props();
</script>

<ul class="links" {@attach attachRovingFocus}>
  {#each hits as hit (hit.id)}
    <li>
      <button class="item" title={hit.path} onclick={() => navigation.pushState({ documentId: hit.id })}>
        <FormatBadge format={hit.format} /><span class="grow clip" dir="auto">{hit.title}</span>
      </button>
    </li>
  {/each}
</ul>

<style>
  ul {
    margin: 0 -8px;
  }
</style>
