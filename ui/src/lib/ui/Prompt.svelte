<!-- A confirmation dialog, with an optional text input and checkbox. -->
<script lang="ts">
  import { attachRovingFocus } from "../keyboard";
  import { AsyncResource } from "../async-resource.svelte";
  import Dialog from "./Dialog.svelte";
  import { overlays, type PromptOptions } from "./overlays.svelte";

  const { options }: { options: PromptOptions } = $props();
  let value = $derived(options.value ?? "");
  let isChecked = $state(false);
  const suggestions = new AsyncResource(() => options.getSuggestions?.(value.trim()));

  const closePrompt = () => (overlays.prompt = undefined);

  function runOtherAction() {
    options.otherAction?.run();
    closePrompt();
  }

  function submitPrompt(text: string) {
    options.run(text.trim(), isChecked);
    closePrompt();
  }
</script>

<Dialog title={options.title} width={420} onclose={closePrompt}>
  <form
    class="column"
    onsubmit={(event) => {
      event.preventDefault();
      submitPrompt(value);
    }}
  >
    {#if options.detail}<p class="muted">{options.detail}</p>{/if}
    {#if options.isMultiline}
      <textarea
        class="field"
        rows="5"
        aria-label={options.inputLabel}
        placeholder={options.inputLabel}
        data-first
        bind:value></textarea>
    {:else if options.inputLabel}
      <input
        class="field"
        aria-label={options.inputLabel}
        placeholder={options.inputLabel}
        data-first
        bind:value
        onfocus={(event) => event.currentTarget.select()}
      />
    {/if}
    {#if suggestions.value?.length}
      <div {@attach attachRovingFocus}>
        {#each suggestions.value.slice(0, 6) as suggestion (suggestion)}
          <button type="button" class="item" onclick={() => submitPrompt(suggestion)}>
            <span class="clip">{suggestion}</span>
          </button>
        {/each}
      </div>
    {/if}
    {#if options.checkboxLabel}
      <label class="row"><input type="checkbox" bind:checked={isChecked} />{options.checkboxLabel}</label>
    {/if}
    <div class="row buttons">
      {#if options.otherAction}
        <button type="button" class="quiet other" onclick={runOtherAction}>
          {options.otherAction.label}
        </button>
      {/if}
      <button type="button" class="button" onclick={closePrompt}>Cancel</button>
      <button
        class="button primary"
        data-first
        disabled={!!options.inputLabel && !options.allowsEmpty && !value.trim()}
      >
        {options.confirmLabel}
      </button>
    </div>
  </form>
</Dialog>

<style>
  form {
    gap: 12px;
  }
  input.field {
    height: 32px;
  }
  textarea {
    height: auto;
    padding-block: 6px;
    resize: none;
  }
  .other {
    margin-right: auto;
  }
  .buttons {
    justify-content: end;
    margin-top: 4px;
  }
</style>
