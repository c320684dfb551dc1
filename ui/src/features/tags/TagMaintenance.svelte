<!-- Buttons and dialogs for suggested and past merges, rules, hidden tags and waiting decisions. -->
<script lang="ts">
  import { api, type MergeSuggestion } from "$lib/api";
  import { library } from "$lib/library.svelte";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import AsyncContent from "$lib/ui/AsyncContent.svelte";
  import Dialog from "$lib/ui/Dialog.svelte";
  import ArrowRight from "@lucide/svelte/icons/arrow-right";
  import EyeOff from "@lucide/svelte/icons/eye-off";
  import Merge from "@lucide/svelte/icons/merge";
  import Split from "@lucide/svelte/icons/split";
  import { setTagsHidden, mergeTags } from "./actions";
  import RuleList from "./RuleList.svelte";
  import TagName from "./TagName.svelte";
  import WaitingDecisions from "./WaitingDecisions.svelte";

  let openDialog = $state<"merges" | "merged" | "hidden">();
  // Merge suggestions need the model, so they are requested only while their dialog is open.
  const mergeSuggestions = new AsyncResource(
    library.trackChanges(() => (openDialog === "merges" ? api.suggest_merges() : undefined)),
  );
  const pastMerges = new AsyncResource(library.trackChanges(() => api.list_merges()));
  const hiddenTags = new AsyncResource(library.trackChanges(() => api.list_hidden_tags()));

  const dismissMerge = ({ tag, into }: MergeSuggestion) =>
    library.applyEdit({ type: "dismiss_merge", name: tag.name, into: into.name });
</script>

<button class="quiet" onclick={() => (openDialog = "merges")}><Merge />Suggest merges</button>
{#if pastMerges.value?.length}
  <button class="quiet" onclick={() => (openDialog = "merged")}>
    <Split />Merged<span class="count">{pastMerges.value.length}</span>
  </button>
{/if}
<RuleList />
<WaitingDecisions />
{#if hiddenTags.value?.length}
  <button class="quiet" onclick={() => (openDialog = "hidden")}>
    <EyeOff />Hidden<span class="count">{hiddenTags.value.length}</span>
  </button>
{/if}

{#if openDialog === "merges"}
  <Dialog title="Suggested merges" width={640} onclose={() => (openDialog = undefined)}>
    <p class="muted">Tags that seem to mean the same. Nothing is merged until you say so.</p>
    <AsyncContent resource={mergeSuggestions} loadingText="Comparing the tags…">
      {#snippet children(suggestions)}
        <ul class="lines">
          {#each suggestions as suggestion (`${suggestion.tag.name}\n${suggestion.into.name}`)}
            <li class="row">
              <TagName tag={suggestion.tag} /><ArrowRight aria-label="into" /><TagName
                tag={suggestion.into}
              />
              <span class="grow"></span>
              <button class="quiet" onclick={() => dismissMerge(suggestion)}>Keep apart</button>
              <button class="button" onclick={() => mergeTags([suggestion.tag.name], suggestion.into.name)}>
                Merge
              </button>
            </li>
          {:else}
            <li class="row">No two tags seem alike. You can merge any by selecting them.</li>
          {/each}
        </ul>
      {/snippet}
    </AsyncContent>
  </Dialog>
{:else if openDialog === "merged"}
  <Dialog title="Merged and renamed tags" width={560} onclose={() => (openDialog = undefined)}>
    <p class="muted">Each also holds for documents that come later.</p>
    <ul class="lines">
      {#each pastMerges.value ?? [] as { name, into } (name)}
        <li class="row">
          <span class="clip">{name}</span><ArrowRight aria-label="into" /><span class="clip grow">
            {into}
          </span>
          <button class="button" onclick={() => library.applyEdit({ type: "unmerge_tag", name })}>
            Separate
          </button>
        </li>
      {:else}
        <li class="row">No tag is merged.</li>
      {/each}
    </ul>
  </Dialog>
{:else if openDialog === "hidden"}
  <Dialog title="Hidden tags" width={440} onclose={() => (openDialog = undefined)}>
    <p class="muted">No document shows these tags, or those nested under them.</p>
    <ul class="lines">
      {#each hiddenTags.value ?? [] as name (name)}
        <li class="row">
          <span class="grow clip">{name}</span>
          <button class="button" onclick={() => setTagsHidden([name], false)}>Bring back</button>
        </li>
      {:else}
        <li class="row">No tag is hidden.</li>
      {/each}
    </ul>
  </Dialog>
{/if}
