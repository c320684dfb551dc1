//! Groups the texts of one call into batches, and distributes the batches over idle threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::error::Result;

/// The batch size limits with which a network runs fastest.
#[derive(Debug, Clone, Copy)]
pub(crate) struct BatchLimits {
    pub max_tokens: usize,
    /// The maximum total number of padding tokens in a batch.
    pub max_padding: usize,
}

impl BatchLimits {
    /// Saturates a GPU, while a batch's attention scores fit in the 128 MB buffer size that every GPU
    /// supports.
    pub const GPU: Self = Self { max_tokens: 4096, max_padding: 768 };

    /// Returns the indices into `lengths` of each batch. The result does not depend on the thread count.
    pub fn group_into_batches(self, lengths: &[usize]) -> Vec<Vec<usize>> {
        let mut order: Vec<_> = (0..lengths.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(lengths[index]));
        let mut batches: Vec<Vec<usize>> = Vec::new();
        let mut token_count = 0;
        for index in order {
            token_count += lengths[index];
            match batches.last_mut() {
                Some(batch)
                    if token_count <= self.max_tokens
                        && lengths[batch[0]] * (batch.len() + 1) - token_count <= self.max_padding =>
                {
                    batch.push(index);
                }
                _ => {
                    batches.push(vec![index]);
                    token_count = lengths[index];
                }
            }
        }
        batches
    }
}

/// Counts active threads, so that a caller spawns helper threads only while fewer than `thread_count` are
/// active.
pub(crate) struct ThreadBudget {
    thread_count: usize,
    active_threads: AtomicUsize,
}

impl ThreadBudget {
    pub fn new(thread_count: usize) -> Self {
        Self { thread_count: thread_count.max(1), active_threads: AtomicUsize::new(0) }
    }

    /// Calls `run_job` on each of `jobs`, and returns the results in the same order.
    pub fn map_parallel<J: Sync, R: Send>(
        &self,
        jobs: &[J],
        run_job: impl Fn(&J) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let next_index = AtomicUsize::new(0);
        let run_next_job = || {
            let index = next_index.fetch_add(1, Relaxed);
            jobs.get(index).map(|job| (index, run_job(job)))
        };
        let is_oversubscribed = || self.active_threads.load(Relaxed) > self.thread_count;
        let idle_threads = self.thread_count.saturating_sub(self.active_threads.fetch_add(1, Relaxed) + 1);
        thread::scope(|scope| {
            let run_helper = || {
                // A helper thread exits as soon as another caller oversubscribes the budget.
                self.active_threads.fetch_add(1, Relaxed);
                let results =
                    std::iter::from_fn(|| if is_oversubscribed() { None } else { run_next_job() }).collect();
                self.active_threads.fetch_sub(1, Relaxed);
                results
            };
            let helpers: Vec<_> = (0..idle_threads.min(jobs.len().saturating_sub(1)))
                .map(|_| scope.spawn(run_helper))
                .collect();
            let mut results: Vec<_> = std::iter::from_fn(run_next_job).collect();
            self.active_threads.fetch_sub(1, Relaxed);
            for helper in helpers {
                let helper_results: Vec<_> =
                    helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                results.extend(helper_results);
            }
            results.sort_by_key(|&(index, _)| index);
            results.into_iter().map(|(_, result)| result).collect()
        })
    }
}
