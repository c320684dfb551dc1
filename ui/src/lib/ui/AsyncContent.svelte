<!-- Renders the value, loading state or error of `resource`. -->
<script lang="ts" generics="T">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import type { Snippet } from "svelte";
  import type { AsyncResource } from "../async-resource.svelte";
  import EmptyState from "./EmptyState.svelte";

  interface Props {
    resource: AsyncResource<T>;
    loadingText: string;
    errorTitle?: string;
    children: Snippet<[T]>;
  }
  const { resource, loadingText, errorTitle = "That did not work", children }: Props = $props();
</script>

<span hidden aria-busy={resource.isLoading}></span>
{#if resource.errorMessage}
  <div class="column grow" role="alert">
    <EmptyState icon={CircleAlert} title={errorTitle} detail={resource.errorMessage}>
      <button class="button" onclick={resource.retry}>Try again</button>
    </EmptyState>
  </div>
{:else if resource.value === undefined}
  <p class="loading delayed muted grow">{loadingText}</p>
{:else}
  {@render children(resource.value)}
{/if}

<style>
  .loading {
    display: grid;
    place-content: center;
    padding: 32px;
  }
</style>
