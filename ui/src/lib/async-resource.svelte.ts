// The result of an asynchronous request, refetched when its reactive dependencies change.

import { getErrorMessage } from "./api/errors";
import { createRequestSequencer } from "./request-sequencer";

/** Two, so that one slow request blocks nothing and a burst of changes builds no backlog. */
const MAX_PENDING_REQUESTS = 2;

export class AsyncResource<T> {
  /** The latest response. It is retained during a refetch, to avoid flicker. */
  value = $state.raw<T>();
  errorMessage = $state<string>();
  isLoading = $state(true);
  #retryCount = $state(0);

  /** `request` runs again whenever the state that it reads changes. Returning `undefined` clears `value`. */
  constructor(request: () => Promise<T> | undefined) {
    const beginRequest = createRequestSequencer();
    let [pendingCount, isDeferred] = [0, false];
    $effect.pre(() => {
      void this.#retryCount;
      const completeRequest = beginRequest();
      this.isLoading = true;
      isDeferred = pendingCount === MAX_PENDING_REQUESTS;
      if (isDeferred) return;
      pendingCount++;
      const handleResponse = (value?: T, errorMessage?: string) => {
        pendingCount--;
        completeRequest((isLatest) => {
          this.value = value;
          this.errorMessage = errorMessage;
          this.isLoading = !isLatest;
        });
        if (isDeferred) this.retry();
      };
      Promise.resolve(request()).then(handleResponse, (error) =>
        handleResponse(undefined, getErrorMessage(error)),
      );
    });
  }

  /** Creates a resource outside any component. It is never destroyed. */
  static createGlobal<T>(request: () => Promise<T>) {
    let resource!: AsyncResource<T>;
    $effect.root(() => void (resource = new AsyncResource(request)));
    return resource;
  }

  retry = () => void this.#retryCount++;
}
