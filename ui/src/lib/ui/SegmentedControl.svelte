<!-- A row of mutually exclusive options. -->
<script lang="ts" generics="T extends string">
  import type { Component } from "svelte";

  interface Props {
    label: string;
    options: { value: T; label: string; icon?: Component }[];
    value: T;
    onselect: (value: T) => void;
  }
  const { label, options, value, onselect }: Props = $props();
</script>

<div class="segmented" role="group" aria-label={label}>
  {#each options as option (option.value)}
    <button class="row" aria-pressed={option.value === value} onclick={() => onselect(option.value)}>
      {#if option.icon}<option.icon />{/if}{option.label}
    </button>
  {/each}
</div>

<style>
  .segmented {
    display: flex;
    flex: none;
    width: fit-content;
    padding: 2px;
    border-radius: 8px;
    background: light-dark(#eaeaef, #0f1012);
  }
  button {
    gap: 6px;
    height: 26px;
    padding: 0 11px;
    border-radius: 6px;
    color: var(--soft);
    font-weight: 500;
    white-space: nowrap;
  }
  button:hover {
    color: var(--text);
  }
  [aria-pressed="true"] {
    background: light-dark(#ffffff, #31323a);
    box-shadow: var(--shadow);
    color: var(--text);
  }
</style>
