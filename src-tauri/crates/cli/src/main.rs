fn main() -> std::process::ExitCode {
    catchword_cli::main()
}
