<!-- A button and a dialog for the rules, each of which tags whatever matches a query. -->
<script lang="ts">
  import { api } from "$lib/api";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import { formatPlural } from "$lib/format";
  import { library } from "$lib/library.svelte";
  import Dialog from "$lib/ui/Dialog.svelte";
  import WandSparkles from "@lucide/svelte/icons/wand-sparkles";

  const rules = new AsyncResource(library.trackChanges(() => api.list_rules()));
  let isDialogOpen = $state(false);
</script>

{#if rules.value?.length}
  <button class="quiet" onclick={() => (isDialogOpen = true)}>
    <WandSparkles />Rules<span class="count">{rules.value.length}</span>
  </button>
{/if}

{#if isDialogOpen}
  <Dialog title="Rules" width={640} onclose={() => (isDialogOpen = false)}>
    <p class="muted">To add a rule, search and press the wand above the results.</p>
    <ul class="lines">
      {#each rules.value ?? [] as rule (rule)}
        <li class="row">
          <div class="grow">
            <p class="clip">{rule.tag}</p>
            <p class="muted clip selectable" title={rule.query}>{rule.query}</p>
          </div>
          <span class="count">{formatPlural(rule.documents, "document")}</span>
          <button class="button" onclick={() => library.applyEdit({ type: "remove_rule", tag: rule.tag })}>
            Remove
          </button>
        </li>
      {:else}
        <li class="row">There is no rule.</li>
      {/each}
    </ul>
  </Dialog>
{/if}
