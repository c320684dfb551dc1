<!-- A document's metadata. A click on a value corrects it. -->
<script lang="ts">
  import type { Document } from "$lib/api";
  import { attachRovingFocus } from "$lib/keyboard";
  import { formatAmount, formatDate, GUESSED_DATE_HINT, isDateGuessed } from "$lib/metadata";
  import { openMenu } from "$lib/ui/overlays.svelte";
  import { buildCorrectionMenu, getFieldLabel, promptCorrection, type EditableField } from "./corrections";

  const { document }: { document: Document } = $props();
  const metadata = $derived(document.metadata);
  const values: [EditableField, string | null][] = $derived([
    ["date", (isDateGuessed(metadata) ? "about " : "") + formatDate(document.date)],
    ["type", metadata.type],
    ["issuer", metadata.issuer],
    ["authors", metadata.authors.join(", ") === metadata.issuer ? null : metadata.authors.join(", ")],
    ["amount", formatAmount(metadata)],
    ["due_date", metadata.due_date && `due ${formatDate(metadata.due_date)}`],
    ["doi", metadata.doi && `doi:${metadata.doi}`],
    ["isbn", metadata.isbn && `ISBN ${metadata.isbn}`],
  ]);
</script>

<div class="fields wrap" role="group" aria-label="Metadata" {@attach attachRovingFocus}>
  {#each values.filter(([, value]) => value) as [field, value] (field)}
    <button
      class="value clip"
      data-field={field}
      title={field === "date" && isDateGuessed(metadata)
        ? GUESSED_DATE_HINT
        : `${getFieldLabel(field)}: ${value}`}
      onclick={() => promptCorrection(field, [document.id], document)}
    >
      {value}
    </button>
  {/each}
  <button class="link" onclick={(event) => openMenu(event, buildCorrectionMenu([document.id], document))}>
    Edit
  </button>
</div>
{#if metadata.note}
  <button
    class="note"
    title="Edit the note"
    dir="auto"
    onclick={() => promptCorrection("note", [document.id], document)}
  >
    {metadata.note}
  </button>
{/if}

<style>
  .fields {
    gap: 0 5px;
    margin-bottom: 2px;
    font-size: var(--small);
  }
  .value {
    max-width: 100%;
    color: var(--soft);
  }
  .value::after {
    margin-left: 2px;
    color: var(--muted);
    content: "·" / "";
  }
  .value:hover {
    color: var(--accent);
  }
  .note {
    display: block;
    width: 100%;
    margin: 6px 0;
    padding-left: 8px;
    border-left: 2px solid var(--accent);
    border-radius: 0;
    overflow-wrap: anywhere;
    text-align: start;
    white-space: pre-line;
  }
</style>
