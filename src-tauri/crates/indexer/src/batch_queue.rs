//! Passes results from several producers to one consumer, in batches by time.
//!
//! A channel would wake the consumer for each result, and bound the queue by count where results differ a
//! thousandfold in size.

use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

/// Producers block once the consumer is this many intervals behind, which bounds the queue's memory.
const MAX_LAG_INTERVALS: u32 = 3;

struct State<T> {
    items: Vec<T>,
    batch_started: Instant,
    producer_count: usize,
    is_closed: bool,
    is_flush_requested: bool,
    has_consumer: bool,
}

pub struct BatchQueue<T> {
    state: Mutex<State<T>>,
    changed: Condvar,
    interval: Duration,
}

/// The consumer runs until all producers are dropped.
pub struct Producer<'a, T>(&'a BatchQueue<T>);

impl<T> Drop for Producer<'_, T> {
    fn drop(&mut self) {
        self.0.update(|state| state.producer_count -= 1);
    }
}

/// Closes the queue when the consumer ends, by a panic too, and drops its items, so that no producer
/// stays blocked on the queue or on what those hold.
struct Consumer<'a, T>(&'a BatchQueue<T>);

impl<T> Drop for Consumer<'_, T> {
    fn drop(&mut self) {
        self.0.update(|state| {
            (state.is_closed, state.has_consumer) = (true, false);
            state.items.clear();
        });
    }
}

impl<T> BatchQueue<T> {
    pub fn new(interval: Duration) -> Self {
        let state = State {
            items: Vec::new(),
            batch_started: Instant::now(),
            producer_count: 0,
            is_closed: false,
            is_flush_requested: false,
            has_consumer: true,
        };
        Self { state: Mutex::new(state), changed: Condvar::new(), interval }
    }

    fn update(&self, change: impl FnOnce(&mut State<T>)) {
        change(&mut self.state.lock());
        self.changed.notify_all();
    }

    pub fn add_producer(&self) -> Producer<'_, T> {
        self.update(|state| state.producer_count += 1);
        Producer(self)
    }

    /// With `should_flush`, the consumer takes the batch without waiting for the interval.
    pub fn push(&self, item: T, should_flush: bool) {
        let mut state = self.state.lock();
        if state.has_consumer {
            state.items.push(item);
        }
        if should_flush {
            state.is_flush_requested = true;
            self.changed.notify_all();
        }
        let max_lag = self.interval * MAX_LAG_INTERVALS;
        self.changed
            .wait_while(&mut state, |state| !state.is_closed && state.batch_started.elapsed() > max_lag);
    }

    /// Tells the producers to stop.
    pub fn close(&self) {
        self.update(|state| state.is_closed = true);
    }

    pub fn is_closed(&self) -> bool {
        self.state.lock().is_closed
    }

    /// Calls `consume` with each batch that is not empty, until it fails or there is no producer left.
    pub fn consume<E>(&self, mut consume: impl FnMut(Vec<T>) -> Result<(), E>) -> Result<(), E> {
        let _consumer = Consumer(self);
        loop {
            let mut state = self.state.lock();
            let deadline = state.batch_started + self.interval;
            self.changed.wait_while_until(
                &mut state,
                |state| state.producer_count > 0 && !state.is_flush_requested,
                deadline,
            );
            let (batch, is_last) = (std::mem::take(&mut state.items), state.producer_count == 0);
            (state.batch_started, state.is_flush_requested) = (Instant::now(), false);
            drop(state);
            self.changed.notify_all();
            if !batch.is_empty() {
                consume(batch)?;
            }
            if is_last {
                return Ok(());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pushes `0..count` from one producer until the queue closes, while `consume` takes the batches.
    fn run_queue(count: u32, consume: impl FnMut(Vec<u32>) -> Result<(), ()>) -> Result<(), ()> {
        let queue = BatchQueue::new(Duration::from_micros(50));
        std::thread::scope(|scope| {
            let producer = queue.add_producer();
            scope.spawn(|| {
                for item in (0..count).take_while(|_| !queue.is_closed()) {
                    queue.push(item, false);
                }
                drop(producer);
            });
            queue.consume(consume)
        })
    }

    #[test]
    fn a_slow_consumer_gets_every_item_once() {
        let mut consumed = Vec::new();
        let result = run_queue(50_000, |batch| {
            std::thread::sleep(Duration::from_millis(1));
            consumed.extend(batch);
            Ok(())
        });
        assert_eq!(result, Ok(()));
        assert!(consumed.into_iter().eq(0..50_000));
    }

    #[test]
    fn a_flush_ends_the_interval_and_a_failed_consumer_leaves_no_item_queued() {
        let (queue, item) = (BatchQueue::new(Duration::from_hours(1)), std::sync::Arc::new(()));
        let _producer = queue.add_producer();
        queue.push(item.clone(), true);
        let result = queue.consume(|batch| {
            queue.push(item.clone(), false);
            Err(batch.len())
        });
        queue.push(item.clone(), false);
        assert_eq!((result, std::sync::Arc::strong_count(&item)), (Err(1), 1));
    }

    #[test]
    fn a_failing_consumer_stops_a_blocked_producer() {
        let result = run_queue(u32::MAX, |_| {
            std::thread::sleep(Duration::from_millis(5));
            Err(())
        });
        assert_eq!(result, Err(()));
    }
}
