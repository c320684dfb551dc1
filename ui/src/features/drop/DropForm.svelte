<!-- The drop view without a current item: accepts files or text. -->
<script lang="ts">
  import { api } from "$lib/api";
  import EmptyState from "$lib/ui/EmptyState.svelte";
  import FileDown from "@lucide/svelte/icons/file-down";
  import { drops } from "./drops.svelte";

  let text = $state("");
  api.warm_up();

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    drops.pasteText(text);
  }
</script>

<section class="invitation column scroll grow" aria-label="Drop">
  <div class="zone">
    <EmptyState
      icon={FileDown}
      title="Drop a file to see its keyphrases"
      detail="Anywhere on this window will do. Nothing enters your library unless you ask."
    >
      <button class="button primary" onclick={drops.chooseFiles}>Choose files…</button>
    </EmptyState>
  </div>
  <form class="column" {onsubmit}>
    <textarea
      class="field"
      rows="5"
      aria-label="Text to analyse"
      placeholder="Or paste some text here"
      bind:value={text}></textarea>
    <button class="button" disabled={!text.trim()}>Find keyphrases</button>
  </form>
</section>

<style>
  .invitation {
    align-items: center;
    justify-content: safe center;
    gap: 16px;
    padding: 20px;
  }
  .invitation > * {
    flex: none;
    width: min(580px, 100%);
  }
  .zone {
    padding-top: 20px;
    border: 1.5px dashed var(--edge);
    border-radius: 14px;
  }
  form {
    gap: 10px;
  }
  textarea {
    padding: 12px 14px;
    border-radius: 12px;
  }
  form button {
    align-self: end;
  }
</style>
