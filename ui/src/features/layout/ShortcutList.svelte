<!-- The keyboard shortcuts, and a summary of the query syntax. -->
<script lang="ts">
  import { getKeyLabels, SHORTCUTS } from "./shortcuts";

  const QUERY_EXAMPLES = [
    ["Exactly these words", '"heat pump"'],
    ["Either, and not", "rye OR spelt -seeds"],
    ["In one field", "title: author: name: path:"],
    ["Of one kind", "tag: topic: ext: lang:"],
    ["By date", "after:2020 before:2024-06"],
    ["By state", "is:duplicate is:untagged"],
  ];
</script>

<!-- Focusable, so that the keyboard can scroll it. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="groups" role="region" aria-label="Shortcuts" tabindex="0" data-first>
  {#each Object.entries(SHORTCUTS) as [title, shortcuts] (title)}
    <section>
      <h3 class="label">{title}</h3>
      {#each shortcuts as { label, keys: [primaryKeys = ""] } (label)}
        <p class="row">
          <span class="grow clip">{label}</span>
          {#each getKeyLabels(primaryKeys) as key (key)}<kbd>{key}</kbd>{/each}
        </p>
      {/each}
    </section>
  {/each}
  <section>
    <h3 class="label">In the search box</h3>
    {#each QUERY_EXAMPLES as [label, example] (label)}
      <p class="row"><span class="grow clip">{label}</span><kbd>{example}</kbd></p>
    {/each}
  </section>
</div>

<style>
  .groups {
    columns: 2;
    column-gap: 40px;
    outline: 0;
  }
  section {
    padding-top: 12px;
    break-inside: avoid;
  }
  p {
    gap: 3px;
    height: 25px;
  }
</style>
