//! Settings of the system's web view.

/// Turns off WebKitGTK's compositing on a machine without a GPU, where it is emulated at a high cost in
/// time and memory.
///
/// # Safety
/// It sets an environment variable, so no other thread may be running.
pub unsafe fn disable_compositing_without_gpu() {
    const VARIABLE: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";
    let has_no_gpu = cfg!(target_os = "linux") && !std::path::Path::new("/dev/dri").exists();
    if has_no_gpu && std::env::var_os(VARIABLE).is_none() {
        // SAFETY: the caller guarantees that this is the only thread.
        unsafe { std::env::set_var(VARIABLE, "1") };
    }
}
