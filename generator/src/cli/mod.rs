//! The command line.

mod check;
mod diff;
mod explain;
mod generate;
mod import;
mod init;
mod lint;
mod release;
mod session;
mod test;
mod validate;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::session::{Format, Session};
use crate::diagnostics::{Code, Diagnostic, Failed};
use crate::input::cargo::Flags;
use crate::progress;

/// Parsers recurse. This holds the deepest input within the limits on nesting, in a debug build too.
const STACK_BYTES: usize = 256 << 20;
/// The other threads only check and write out CRDs, whose depth has a far lower limit.
const HELPER_STACK_BYTES: usize = 64 << 20;
const MAX_THREADS: usize = 4;

/// CRDs, a Terraform provider, copy and compare code, and docs from Rust API types.
#[derive(Debug, Parser)]
#[command(name = "crdsmith", bin_name = "crdsmith", version, after_help = HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How to report
    #[arg(long, global = true, default_value = "human", help_heading = "Report")]
    format: Format,
    /// Exit with status 1 if there is a warning that crdsmith.toml does not allow
    #[arg(long, global = true, help_heading = "Report")]
    deny_warnings: bool,
}

const HELP: &str = "\
Examples:
  crdsmith generate               Write generated/ for the project around this folder
  crdsmith check                  Fail if generated/ is stale
  crdsmith validate deploy/       Ask whether the server would take these objects
  crdsmith diff --against main    List the breaking changes since main

Exit status: 0 if all is well, 1 for a finding, 2 if the job could not be done.";

#[derive(Debug, Subcommand)]
enum Command {
    Generate(generate::Args),
    Check(check::Args),
    Lint(lint::Args),
    Validate(validate::Args),
    Test(test::Args),
    Diff(diff::Args),
    Import(import::Args),
    Init(init::Args),
    Explain(explain::Args),
    /// Print the script that completes crdsmith's commands in a shell
    #[command(after_help = "Example:\n  source <(crdsmith completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the JSON Schema of crdsmith.toml
    #[command(after_help = "Example:\n  crdsmith config-schema > crdsmith.schema.json")]
    ConfigSchema,
}

impl Command {
    /// Sorts the lists of arguments, so that their order changes no byte of an output or a report.
    fn sort_arguments(&mut self) {
        match self {
            Self::Generate(generate::Args { selection, .. }) | Self::Check(check::Args { selection }) => {
                selection.only.sort_by_key(|output| output.name());
                sort([&mut selection.paths], Some(&mut selection.cargo));
            }
            Self::Lint(args) => sort([&mut args.paths], Some(&mut args.cargo)),
            Self::Validate(args) => sort([&mut args.files, &mut args.api], Some(&mut args.cargo)),
            Self::Test(args) => sort([&mut args.suites, &mut args.api], Some(&mut args.cargo)),
            Self::Diff(args) => sort([&mut args.paths], Some(&mut args.cargo)),
            Self::Import(args) => sort([&mut args.paths], None),
            Self::Init(_) | Self::Explain(_) | Self::Completions { .. } | Self::ConfigSchema => {}
        }
    }
}

fn sort<const N: usize>(lists: [&mut Vec<PathBuf>; N], cargo: Option<&mut Flags>) {
    for paths in lists {
        // Paths that differ in a last `/` are equal, but are shown differently.
        paths.sort_by(|a, b| (a, a.as_os_str()).cmp(&(b, b.as_os_str())));
        paths.dedup();
    }
    if let Some(Flags { packages, features, .. }) = cargo {
        packages.sort();
        features.sort();
    }
}

pub fn main() -> ExitCode {
    let Cli { mut command, format, deny_warnings } = Cli::parse();
    command.sort_arguments();
    let (sender, running) = std::sync::mpsc::channel();
    let work = move || {
        let session = Session::new(format, deny_warnings);
        let result = start_thread_pool(&session).and_then(|()| run(command, &session));
        drop(sender);
        session.finish(result)
    };
    match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work) {
        Ok(worker) => {
            progress::watch(&running);
            worker.join().unwrap_or(ExitCode::from(2))
        }
        Err(error) => {
            let session = Session::new(format, deny_warnings);
            let failed = session.diagnostics.fail(cannot_start(error));
            session.finish(Err(failed))
        }
    }
}

fn start_thread_pool(session: &Session) -> Result<(), Failed> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().stack_size(HELPER_STACK_BYTES);
    pool.build_global().map_err(|error| session.diagnostics.fail(cannot_start(error)))
}

fn cannot_start(error: impl std::fmt::Display) -> Diagnostic {
    let reserved = (STACK_BYTES + (MAX_THREADS - 1) * HELPER_STACK_BYTES) >> 20;
    Diagnostic::of(Code::Io, format!("cannot start a thread: {error}")).help(format!(
        "crdsmith reserves up to {reserved} MiB of address space for stacks: raise `ulimit -v`, or `ulimit -u` for threads"
    ))
}

/// `Err` means that the job could not be done. A finding is `Ok`, with an error among the diagnostics.
fn run(command: Command, session: &Session) -> Result<(), Failed> {
    match command {
        Command::Generate(args) => generate::run(&args, session),
        Command::Check(args) => check::run(&args, session),
        Command::Lint(args) => lint::run(&args, session),
        Command::Validate(args) => validate::run(&args, session),
        Command::Test(args) => test::run(&args, session),
        Command::Diff(args) => diff::run(&args, session),
        Command::Import(args) => import::run(&args, session),
        Command::Init(args) => init::run(&args, session),
        Command::Explain(args) => explain::run(&args, session),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "crdsmith", &mut script);
            session.print(&String::from_utf8_lossy(&script))
        }
        Command::ConfigSchema => {
            session.print(&format!("{:#}\n", schemars::schema_for!(crate::config::Config).as_value()))
        }
    }
}
