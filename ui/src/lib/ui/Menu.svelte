<!-- The open menu. As a modal dialog, it traps the focus and restores it on closing. -->
<script lang="ts">
  import { attachRovingFocus } from "../keyboard";
  import { overlays, type Action, type Menu } from "./overlays.svelte";

  const { x, y, entries }: Menu = $props();
  let dialog: HTMLDialogElement;

  $effect(() => {
    dialog.showModal();
    // No entry has the focus initially. The arrow keys start at the first or last entry.
    dialog.querySelector<HTMLElement>("[role=menu]")?.focus();
    dialog.style.left = `${Math.min(x, innerWidth - dialog.offsetWidth - 8)}px`;
    dialog.style.top = `${Math.max(8, Math.min(y, innerHeight - dialog.offsetHeight - 8))}px`;
  });

  function closeMenu(action?: Action) {
    const { menu } = overlays;
    dialog.close();
    action?.run();
    // `action` may have replaced this menu with another.
    if (overlays.menu === menu) overlays.menu = undefined;
  }
</script>

<dialog
  bind:this={dialog}
  aria-label="Actions"
  oncancel={() => closeMenu()}
  onmousedown={(event) => event.target === dialog && closeMenu()}
>
  <div class="popup scroll" role="menu" tabindex="-1" {@attach attachRovingFocus}>
    {#each entries as entry, index (index)}
      {#if entry === "separator"}
        <hr />
      {:else if "swatches" in entry}
        <div class="row swatches" role="group" aria-label="Colour">
          {#each entry.swatches as swatch (swatch.label)}
            <button
              role="menuitem"
              aria-label={swatch.label}
              title={swatch.label}
              style:background={swatch.colour}
              onclick={() => closeMenu(swatch)}
            ></button>
          {/each}
        </div>
      {:else}
        <button
          class={["item", { nested: entry.nested }]}
          role="menuitem"
          onclick={() => closeMenu(entry)}
          onpointermove={(event) => event.currentTarget.focus()}
        >
          {#if entry.dotColour}<span class="dot" style:background={entry.dotColour}></span>{/if}
          {#if entry.icon}<entry.icon />{/if}
          <span class="clip">{entry.label}</span>
        </button>
      {/if}
    {/each}
  </div>
</dialog>

<style>
  dialog {
    padding: 0;
    overflow: visible;
    border: 0;
    background: none;
    color: inherit;
  }
  dialog::backdrop {
    background: none;
  }
  .popup {
    min-width: 200px;
    max-width: 340px;
    max-height: 80vh;
    outline: 0;
  }
  .popup .item:focus {
    outline: 0;
    background: var(--accent-fill);
    color: white;
  }
  .item:focus :global(svg) {
    color: inherit;
  }
  .nested {
    padding-left: 24px;
  }
  hr {
    margin: 5px 8px;
    border: 0;
    border-top: 1px solid var(--line);
  }
  .swatches {
    padding: 6px 8px;
  }
  .swatches button {
    width: 17px;
    height: 17px;
    border-radius: 50%;
    box-shadow: inset 0 0 0 1px #80808050;
    outline-offset: 2px;
  }
</style>
