// Prevents a stale response from overwriting a newer one.

/**
 * Returns a function that begins a request and returns its completion function.\n * Completing a request calls `applyResponse`, unless a later request has already completed.
 */
export function createRequestSequencer() {
  let lastIssuedId = 0;
  let lastAppliedId = 0;
  return () => {
    const requestId = ++lastIssuedId;
    return (applyResponse: (isLatest: boolean) => void) => {
      if (requestId < lastAppliedId) return;
      lastAppliedId = requestId;
      applyResponse(requestId === lastIssuedId);
    };
  };
}
