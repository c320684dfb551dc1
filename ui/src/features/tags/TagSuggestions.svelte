<!-- Suggestions above one tag's results: co-occurring tags, and candidate documents for the tag. -->
<script lang="ts">
  import { api } from "$lib/api";
  import { formatPlural } from "$lib/format";
  import { attachRovingFocus } from "$lib/keyboard";
  import { library } from "$lib/library.svelte";
  import { navigation } from "$lib/navigation.svelte";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import Dialog from "$lib/ui/Dialog.svelte";
  import FormatBadge from "$lib/ui/FormatBadge.svelte";
  import { addTag } from "./actions";
  import TagName from "./TagName.svelte";

  const { name }: { name: string } = $props();
  const suggestions = new AsyncResource(library.trackChanges(() => api.suggest_for_tag({ name })));
  const { related, documents } = $derived(suggestions.value ?? { related: [], documents: [] });
  let isDialogOpen = $state(false);

  const rejectSuggestion = (id: number) => library.applyEdit({ type: "remove_tag", name, documents: [id] });
</script>

<div class="hints row" aria-busy={suggestions.isLoading}>
  <span class="count">{related.length || suggestions.isLoading ? "Often with" : "No related tags"}</span>
  <div class="wrap grow" {@attach attachRovingFocus}>
    {#each related.slice(0, 8) as tag (tag.name)}
      <button class="tag-button" onclick={() => navigation.showOnlyFilter(tag)}>
        <TagName tag={{ ...tag, documents: undefined }} />
      </button>
    {/each}
  </div>
  {#if documents.length}
    <button class="link" onclick={() => (isDialogOpen = true)}>
      {formatPlural(documents.length, "suggestion")}
    </button>
  {/if}
</div>

{#if isDialogOpen}
  <Dialog title="Documents that may deserve “{name}”" width={620} onclose={() => (isDialogOpen = false)}>
    <p class="muted">They resemble the ones that you tagged.</p>
    <ul class="lines">
      {#each documents as hit (hit.id)}
        <li class="row">
          <FormatBadge format={hit.format} /><span class="grow clip" title={hit.path}>{hit.title}</span>
          <button class="quiet" onclick={() => rejectSuggestion(hit.id)}>Not this one</button>
          <button class="button" onclick={() => addTag(name, [hit.id])}>Add tag</button>
        </li>
      {:else}
        <li class="row">No more suggestions.</li>
      {/each}
    </ul>
  </Dialog>
{/if}

<style>
  .hints {
    flex: none;
    gap: 10px;
    height: 38px;
    padding: 0 20px;
    border-bottom: 1px solid var(--line);
  }
  .wrap {
    height: 21px;
    overflow: hidden;
  }
  .link {
    flex: none;
    font-size: var(--small);
  }
</style>
