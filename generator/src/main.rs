/// A run is mostly small, short-lived allocations, which this serves faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    crdsmith_generator::cli::main()
}
