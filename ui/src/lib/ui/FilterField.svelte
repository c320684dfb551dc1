<!-- A text input that filters a list. Escape clears it. -->
<script lang="ts">
  import ListFilter from "@lucide/svelte/icons/list-filter";

  let { label, value = $bindable() }: { label: string; value: string } = $props();

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== "Escape" || !value) return;
    event.preventDefault();
    value = "";
  }
</script>

<label class="row">
  <ListFilter />
  <input class="grow" aria-label={label} placeholder={label} spellcheck="false" bind:value {onkeydown} />
</label>

<style>
  label {
    gap: 6px;
    height: 28px;
    padding: 0 8px;
    border-radius: var(--radius);
    background: var(--hover);
    color: var(--muted);
  }
  label:focus-within {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }
  input {
    width: 100%;
    outline: 0;
    color: var(--text);
  }
</style>
