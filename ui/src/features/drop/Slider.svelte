<!-- A labelled slider. The displayed number updates during a drag; `value` updates on release. -->
<script lang="ts">
  interface Props {
    label: string;
    min: number;
    max: number;
    step: number;
    value: number;
  }
  let { label, min, max, step, value = $bindable() }: Props = $props();
  let displayedValue = $derived(value);
</script>

<label class="row count">
  {label}
  <input
    type="range"
    aria-label={label}
    {min}
    {max}
    {step}
    bind:value={displayedValue}
    onchange={() => (value = displayedValue)}
  />
  <span>{displayedValue.toFixed(step < 1 ? 1 : 0)}</span>
</label>

<style>
  span {
    width: 20px;
    color: var(--text);
  }
  @container (width < 760px) {
    input {
      width: 52px;
    }
  }
</style>
