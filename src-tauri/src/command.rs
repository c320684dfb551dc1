//! The CLI binary, built here too so that one `cargo install` installs both. It links no GUI library.

fn main() -> std::process::ExitCode {
    assets::native::register_embedded_libraries(include!(concat!(env!("OUT_DIR"), "/libraries.rs")));
    cli::main()
}
