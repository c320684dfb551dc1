//! Bounds the size of the documents that a stage holds in memory, whatever the number of its threads.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};
use reader::ParsedDocument;

/// In bytes of text. A stage needs several times as much memory.
const CAPACITY_BYTES: usize = 24 << 20;

/// A weighted semaphore. A request past its capacity is granted when nothing else is reserved.
#[derive(Default)]
pub struct MemoryBudget {
    /// Held by the one thread that waits, so that small requests cannot starve a large one.
    waiter: Mutex<()>,
    reserved_bytes: Mutex<usize>,
    released: Condvar,
}

/// Returns its bytes to the budget when it is dropped.
pub struct Reservation {
    budget: Arc<MemoryBudget>,
    bytes: usize,
}

impl MemoryBudget {
    /// Blocks until `bytes` are available. The calling thread must hold no reservation.
    pub fn reserve(self: &Arc<Self>, bytes: usize) -> Reservation {
        let _turn = self.waiter.lock();
        let mut reserved_bytes = self.reserved_bytes.lock();
        self.released.wait_while(&mut reserved_bytes, |&mut used| used > 0 && used + bytes > CAPACITY_BYTES);
        *reserved_bytes += bytes;
        Reservation { budget: self.clone(), bytes }
    }

    /// Runs `read`, a call of a [`reader::Pool`]. The worker keeps its result until there is room for it.
    pub fn receive_document(
        self: &Arc<Self>,
        read: impl FnOnce() -> Result<ParsedDocument, reader::Error>,
    ) -> Result<(ParsedDocument, Option<Reservation>), reader::Error> {
        let reservation = Rc::new(Cell::new(None));
        let (budget, slot) = (self.clone(), reservation.clone());
        let reserve_memory = move |bytes| {
            // That of an earlier progress report.
            drop(slot.take());
            slot.set(Some(budget.reserve(bytes)));
        };
        Ok((reader::limit_received_text(reserve_memory, read)?, reservation.take()))
    }

    pub fn is_half_used(&self) -> bool {
        *self.reserved_bytes.lock() > CAPACITY_BYTES / 2
    }
}

impl Reservation {
    /// Grows to `bytes` without waiting, for memory that is already allocated.
    pub fn grow_to(&mut self, bytes: usize) {
        *self.budget.reserved_bytes.lock() += bytes.saturating_sub(self.bytes);
        self.bytes = self.bytes.max(bytes);
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        *self.budget.reserved_bytes.lock() -= self.bytes;
        self.budget.released.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_single_reservation_exceeds_the_capacity() {
        let budget = Arc::new(MemoryBudget::default());
        std::thread::scope(|scope| {
            for bytes in [1, CAPACITY_BYTES / 3, CAPACITY_BYTES / 2, CAPACITY_BYTES / 2, CAPACITY_BYTES * 2] {
                let budget = &budget;
                scope.spawn(move || {
                    for _ in 0..500 {
                        let _reservation = budget.reserve(bytes);
                        std::thread::yield_now();
                        let reserved_bytes = *budget.reserved_bytes.lock();
                        assert!(reserved_bytes <= CAPACITY_BYTES.max(bytes), "{reserved_bytes}");
                    }
                });
            }
        });
        assert_eq!(*budget.reserved_bytes.lock(), 0);
    }
}
