<!-- A file icon that shows `format`, coloured by format group. -->
<script lang="ts" module>
  import { TAG_COLOURS, UNSORTED_COLOUR } from "../colours";

  const FORMAT_COLOURS: [RegExp, string][] = [
    [/^pdf$/, TAG_COLOURS.Red],
    [/^(docx?|odt|rtf)$/, TAG_COLOURS.Blue],
    [/^(xlsx?|ods|csv)$/, TAG_COLOURS.Green],
    [/^(pptx?|odp)$/, TAG_COLOURS.Orange],
    [/^(html?|eml)$/, TAG_COLOURS.Teal],
    [/^epub$/, TAG_COLOURS.Purple],
  ];
</script>

<script lang="ts">
  const { format, large }: { format: string; large?: boolean } = $props();
  const colour = $derived(FORMAT_COLOURS.find(([pattern]) => pattern.test(format))?.[1] ?? UNSORTED_COLOUR);
</script>

<span class={{ large }} style:--colour={colour}>{format.slice(0, 4)}</span>

<style>
  span {
    display: grid;
    flex: none;
    place-content: center;
    width: 34px;
    height: 17px;
    border-radius: 4px;
    background: color-mix(in srgb, var(--colour) 14%, var(--surface));
    color: color-mix(in srgb, var(--colour) 58%, var(--text));
    font-size: 9px;
    font-weight: 700;
    text-transform: uppercase;
  }
  .large {
    position: relative;
    place-content: end center;
    width: 32px;
    height: 40px;
    padding-bottom: 5px;
    border-radius: 4px 12px 4px 4px;
  }
  /* The icon's folded corner. */
  .large::before {
    content: "";
    position: absolute;
    inset: 0 0 auto auto;
    width: 11px;
    height: 11px;
    border-radius: 0 12px 0 3px;
    background: color-mix(in srgb, var(--colour) 40%, var(--surface));
  }
</style>
