<!-- The keyphrase method, model, device and thread settings. -->
<script lang="ts">
  import { api, type Settings, type Status } from "$lib/api";
  import { getFileName, formatSentence } from "$lib/format";
  import { library } from "$lib/library.svelte";
  import { METHODS } from "$lib/methods";
  import { AsyncResource } from "$lib/async-resource.svelte";
  import AsyncContent from "$lib/ui/AsyncContent.svelte";
  import SettingRow from "./SettingRow.svelte";

  const { status }: { status: Status } = $props();
  const settingsResource = new AsyncResource(
    library.trackChanges(() => Promise.all([api.get_settings(), api.list_known_models()])),
  );
  const coreCount = navigator.hardwareConcurrency;
</script>

<AsyncContent resource={settingsResource} loadingText="Reading the settings…">
  {#snippet children([settings, models])}
    {const updateSettings = $derived((changes: Partial<Settings>) =>
      library.refreshAfter(api.set_settings({ settings: { ...settings, ...changes } })),
    )}
    {const knownModel = $derived(models.find((model) => model.name === settings.model))}
    <div class="lines">
      <SettingRow
        name="Keyphrase method"
        detail={METHODS.find(({ value }) => value === settings.method)?.detail ?? ""}
      >
        <select
          class="field"
          aria-label="Keyphrase method"
          bind:value={() => settings.method, (method) => updateSettings({ method })}
        >
          {#each METHODS as { value, label } (value)}<option {value}>{label}</option>{/each}
        </select>
      </SettingRow>
      <SettingRow name="Model" detail={knownModel ? formatSentence(knownModel.description) : settings.model}>
        <select
          class="field"
          aria-label="Model"
          bind:value={
            () => settings.model,
            (model) => (model ? updateSettings({ model }) : library.refreshAfter(api.choose_model()))
          }
        >
          {#each models as { name, megabytes, multilingual } (name)}
            <option value={name}>{multilingual ? "Multilingual" : "English"}, {megabytes} MB: {name}</option>
          {/each}
          {#if !knownModel}<option value={settings.model}>{getFileName(settings.model)}</option>{/if}
          <option value="">From a folder…</option>
        </select>
      </SettingRow>
      <SettingRow
        name="Device"
        detail="In use: {status.device.replace(/^[cg]pu/, (kind) =>
          kind.toUpperCase(),
        )}. Automatic takes whichever is faster."
      >
        <select
          class="field"
          aria-label="Device"
          bind:value={() => settings.device, (device) => updateSettings({ device })}
        >
          <option value="auto">Automatic</option>
          <option value="cpu">Processor</option>
          <option value="gpu">Graphics card</option>
        </select>
      </SettingRow>
      <SettingRow name="Threads" detail="Fewer keep a laptop cool and quiet.">
        <select
          class="field"
          aria-label="Threads"
          bind:value={() => settings.threads, (threads) => updateSettings({ threads })}
        >
          <option value={null}>All cores</option>
          {#each { length: Math.max(coreCount, settings.threads ?? 0) }, index}<option value={index + 1}>
              {index + 1}
            </option>{/each}
        </select>
      </SettingRow>
    </div>
    <p class="notice">
      A new method or model tags the documents again in the background. Your own tags and changes stay.
    </p>
  {/snippet}
</AsyncContent>

<style>
  .notice {
    margin-top: 18px;
    background: var(--chrome);
    color: var(--soft);
    font-size: var(--small);
  }
</style>
