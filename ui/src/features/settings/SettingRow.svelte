<!-- One settings row: a name, a description and a control. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  const { name, detail, children }: { name: string; detail: string; children?: Snippet } = $props();
</script>

<div class="setting row">
  <div class="grow">
    <h3>{name}</h3>
    <p class="muted selectable">{detail}</p>
  </div>
  {@render children?.()}
</div>

<style>
  .setting {
    gap: 24px;
    padding: 11px 0;
  }
  .setting:first-child {
    border-top: 0;
  }
  h3 {
    font-weight: 500;
  }
  p {
    font-size: var(--small);
  }
  .setting :global(select) {
    flex: none;
    width: 230px;
  }
</style>
