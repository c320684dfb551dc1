<!-- The drop view: the list of dropped items, and the analysis of the current one. -->
<script lang="ts">
  import { attachRovingFocus } from "$lib/keyboard";
  import { navigation } from "$lib/navigation.svelte";
  import ClipboardType from "@lucide/svelte/icons/clipboard-type";
  import FileText from "@lucide/svelte/icons/file-text";
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import AnalysisPane from "./AnalysisPane.svelte";
  import { drops, getDisplayName } from "./drops.svelte";
  import DropForm from "./DropForm.svelte";
</script>

{#if drops.items.length && navigation.documentId === undefined}
  <nav class="sidebar scroll" aria-label="Dropped" {@attach attachRovingFocus}>
    <button class="item" aria-current={!drops.currentItem} onclick={() => (drops.currentId = undefined)}>
      <Plus />Another file or text
    </button>
    <h2 class="label">Dropped</h2>
    {#each drops.items as item (item.id)}
      <div class="row">
        <button
          class="item grow"
          title={item.path}
          aria-current={item.id === drops.currentId}
          onclick={() => (drops.currentId = item.id)}
        >
          {#if item.kind === "text"}<ClipboardType />{:else}<FileText />{/if}
          <span class="clip">{getDisplayName(item)}</span>
        </button>
        {#if item.id === drops.currentId}
          <button
            class="icon"
            aria-label="Remove from this list"
            title="Remove from this list"
            onclick={() => drops.removeItem(item)}
          >
            <X />
          </button>
        {/if}
      </div>
    {/each}
  </nav>
{/if}
{#if drops.currentItem}
  {#key drops.currentId}<AnalysisPane item={drops.currentItem} />{/key}
{:else}
  <DropForm />
{/if}

<style>
  h2 {
    margin: 16px 8px 5px;
  }
  .row {
    gap: 0;
  }
</style>
