fn main() -> std::process::ExitCode {
    crdsmith_generator::cli::main()
}
