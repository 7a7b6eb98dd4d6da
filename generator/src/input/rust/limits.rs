//! How much Rust the reader takes. Each limit is far above what real APIs need.

use std::cell::Cell;

use crdsmith_schemas::Origin;

use crate::diagnostics::Diagnostic;

/// Bytes of one file.
pub const MAX_FILE_BYTES: usize = 8 << 20;
/// Tokens of one file, times its uses.
pub const MAX_FILE_TOKENS: usize = 2_000_000;
/// Brackets, generics and operators that are open at one token. The parser recurses on each of them.
pub const MAX_NESTING: usize = 1024;
/// Modules inside each other.
pub const MAX_MODULE_DEPTH: usize = 256;
/// Uses of one file as a module or in `include!`. Its size times its uses is also held to [`MAX_FILE_BYTES`].
pub const MAX_FILE_USES: usize = 256;
/// Imports that lead to further imports.
pub const MAX_IMPORT_DEPTH: usize = 1024;
/// Macro calls inside the expansions of others. It is rustc's default.
pub const MAX_MACRO_DEPTH: usize = 128;
/// Tokens that one macro call expands to, with those of the calls inside it.
pub const MAX_MACRO_TOKENS: usize = 200_000;
/// Tokens that all the macro calls among the items of a crate expand to.
pub const MAX_CRATE_MACRO_TOKENS: usize = 4_000_000;
/// Parts of one type, with its aliases and generic parameters replaced.
pub const MAX_TYPE_SIZE: usize = 512;
/// Different sets of arguments to generic types, in all.
pub const MAX_GENERIC_USES: usize = 10_000;
/// Steps of one evaluation. Building an element or 64 bytes of a value is a step, so this bounds its size too.
pub const MAX_STEPS: usize = 200_000;
/// Steps of all evaluations together.
pub const MAX_TOTAL_STEPS: usize = 10_000_000;
/// Expressions, calls and values inside each other during an evaluation.
pub const MAX_EVALUATION_DEPTH: usize = 512;
/// Steps of [`Effort`].
pub const MAX_EFFORT: usize = 12_000_000;
/// The steps of looking for a name in one module.
pub const EFFORT_OF_A_LOOKUP: usize = 2;
/// The steps of declaring a field or a variant, which also stand for the memory that it takes.
pub const EFFORT_OF_A_FIELD: usize = 50;

/// The name of every diagnostic that says that a limit was passed.
pub const EXCEEDED: &str = "rust-limit";

pub fn exceeded(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(EXCEEDED, message)
}

/// Counts the work that can grow faster than the source: following globs, trying the rules of macros, and declaring a
/// generic type for each use. Once it is spent that work stops, and what was read means nothing.
#[derive(Default)]
pub struct Effort {
    steps: Cell<usize>,
    ran_out_at: Cell<Option<Origin>>,
}

impl Effort {
    /// Whether the work at `place` may go on.
    pub fn spend(&self, steps: usize, place: impl FnOnce() -> Origin) -> bool {
        self.steps.update(|spent| spent.saturating_add(steps));
        if self.steps.get() > MAX_EFFORT && !self.is_spent() {
            self.ran_out_at.set(Some(place()));
        }
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.ran_out_at.get().is_some()
    }

    pub fn error(&self) -> Option<Diagnostic> {
        let message = format!("reading the project takes more than {MAX_EFFORT} steps, and got as far as this");
        let help = "import by name in place of globs, or generate fewer kinds at once with `kinds` or `-p`";
        self.ran_out_at.get().map(|origin| exceeded(message).at(origin).help(help))
    }
}
