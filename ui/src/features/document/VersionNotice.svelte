<!-- Offers a document the decisions of another, of which it is probably a version. -->
<script lang="ts">
  import { api, type VersionSuggestion } from "$lib/api";
  import { formatShortPath } from "$lib/format";
  import { library } from "$lib/library.svelte";

  const { suggestion, subject }: { suggestion: VersionSuggestion; subject: string } = $props();
  const { document, source } = $derived(suggestion);
</script>

<div class="notice version">
  <p class="grow" title={source.path}>
    {subject} looks like a version of {formatShortPath(source.path)}, which has
    <b>{source.decisions.join(", ")}</b>.
  </p>
  <div class="row">
    <button
      class="quiet"
      onclick={() => library.refreshAfter(api.dismiss_version_suggestions({ id: document }))}
    >
      Dismiss
    </button>
    <button
      class="button"
      onclick={() => library.applyEdit({ type: "attach_decisions", source: source.id, document })}
    >
      Take these
    </button>
  </div>
</div>

<style>
  .version {
    flex: none;
    flex-wrap: wrap;
    justify-content: end;
    margin: 8px 0;
  }
  b {
    font-weight: 600;
  }
  p {
    flex-basis: 260px;
    overflow-wrap: anywhere;
  }
</style>
