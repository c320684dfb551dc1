<!-- The list of source directories. -->
<script lang="ts">
  import type { SourceDirectory } from "$lib/api";
  import { library } from "$lib/library.svelte";
  import Plus from "@lucide/svelte/icons/plus";
  import DirectoryCard from "./DirectoryCard.svelte";

  const { directories }: { directories: SourceDirectory[] } = $props();
</script>

<p class="muted">Catchword follows these folders as they change. It only reads them.</p>
<ul class="column">
  {#each directories as directory (directory.id)}<DirectoryCard {directory} />{/each}
</ul>
<button class="button" onclick={library.addDirectory}><Plus />Follow a folder…</button>

<style>
  p {
    margin: 10px 0 12px;
  }
  ul {
    gap: 8px;
  }
  button {
    align-self: start;
    margin-top: 12px;
  }
</style>
