//! Admission control: lets the caller delay or refuse a response before its bytes enter this process.

use std::cell::RefCell;

type AdmissionCheck = Box<dyn FnMut(usize) -> bool>;

thread_local! {
    static ADMISSION_CHECK: RefCell<Option<AdmissionCheck>> = const { RefCell::new(None) };
}

/// Runs `work`, and calls `check` with the size in bytes of each response that this thread is about to
/// receive meanwhile. While `check` blocks, the worker waits and no timeout runs. If it returns `false`, the
/// worker is killed and the request fails with [`crate::Error::Cancelled`].
pub fn with_admission_check<T>(check: impl FnMut(usize) -> bool + 'static, work: impl FnOnce() -> T) -> T {
    struct RestoreGuard(Option<AdmissionCheck>);

    impl Drop for RestoreGuard {
        fn drop(&mut self) {
            ADMISSION_CHECK.set(self.0.take());
        }
    }

    let _guard = RestoreGuard(ADMISSION_CHECK.replace(Some(Box::new(check))));
    work()
}

pub(crate) fn admit_response(payload_bytes: usize) -> bool {
    ADMISSION_CHECK.with_borrow_mut(|check| check.as_mut().is_none_or(|check| check(payload_bytes)))
}
