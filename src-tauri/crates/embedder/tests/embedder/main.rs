//! Tests of the embedder with the real default model.
//!
//! The GPU worker is a second instance of the calling executable, so this target has its own `main`
//! instead of the standard test harness. That also lets it serve as the `embed` example, wherever Cargo
//! puts it. A new test must be added to its module's `list_trials`, or it is reported as dead code.

use std::process::ExitCode;

/// Builds a `Vec<Trial>` from test functions, which fail by panicking.
macro_rules! trials {
    ($($function:ident),* $(,)?) => {
        vec![$({
            let name = concat!(module_path!(), "::", stringify!($function)).trim_prefix("embedder::");
            Trial::test(name, || {
                $function();
                Ok(())
            })
        }),*]
    };
}

mod devices;
mod directories;
#[path = "../../examples/embed.rs"]
mod embed_example;
mod support;
mod vectors;

fn main() -> ExitCode {
    if std::env::var_os(devices::EXAMPLE_VARIABLE).is_some() {
        return embed_example::main();
    }
    catchword_embedder::serve_if_worker();
    let trials = [devices::list_trials(), directories::list_trials(), vectors::list_trials()];
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials.into_iter().flatten().collect())
        .exit_code()
}
