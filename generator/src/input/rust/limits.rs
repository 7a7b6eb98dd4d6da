//! Limits the size of the Rust source and the work of reading it. Each limit is far above what real APIs need.

use std::cell::Cell;

use crdsmith_schemas::{Origin, WorkCounter};

use crate::diagnostics::{Code, Diagnostic};

/// Bytes of one file.
pub const MAX_FILE_BYTES: usize = 8 << 20;
/// Tokens of one file, times its uses.
pub const MAX_FILE_TOKENS: usize = 2_000_000;
/// Brackets, generics and operators that are open at one token. The parser recurses on each of them.
pub const MAX_NESTING: usize = 1024;
/// Modules inside each other.
pub const MAX_MODULE_DEPTH: usize = 256;
/// Uses of one file as a module or in `include!`. Its size times its uses must also be within [`MAX_FILE_BYTES`].
pub const MAX_FILE_USES: usize = 256;
/// Imports that lead to further imports.
pub const MAX_IMPORT_DEPTH: usize = 1024;
/// Macro calls inside the expansions of others. rustc has the same default.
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
/// Steps of [`ReadBudget`].
pub const MAX_READ_STEPS: usize = 12_000_000;
/// The steps of looking for a name in one module.
pub const STEPS_PER_LOOKUP: usize = 2;
/// The steps of declaring a field or a variant, which also account for the memory that it takes.
pub const STEPS_PER_FIELD: usize = 50;

pub fn exceeded(message: impl Into<String>) -> Diagnostic {
    Diagnostic::of(Code::RustLimit, message)
}

/// Counts the work that can grow faster than the source: following globs, trying the rules of macros, and declaring a
/// generic type for each use. Once the budget is exhausted that work stops, and the result of the read is discarded.
pub struct ReadBudget {
    steps: WorkCounter,
    exhausted_at: Cell<Option<Origin>>,
}

impl Default for ReadBudget {
    fn default() -> Self {
        Self { steps: WorkCounter::new(MAX_READ_STEPS), exhausted_at: Cell::new(None) }
    }
}

impl ReadBudget {
    /// Charges `steps` for the work at `origin`, and returns whether it may go on.
    pub fn spend(&self, steps: usize, origin: impl FnOnce() -> Origin) -> bool {
        if !self.steps.spend(steps) && !self.is_exhausted() {
            self.exhausted_at.set(Some(origin()));
        }
        !self.is_exhausted()
    }

    pub fn is_exhausted(&self) -> bool {
        self.exhausted_at.get().is_some()
    }

    pub fn error(&self) -> Option<Diagnostic> {
        let message = format!("reading the project takes more than {MAX_READ_STEPS} steps, and stopped here");
        let help = "import by name instead of with globs, or generate fewer kinds at once with `kinds` or `-p`";
        self.exhausted_at.get().map(|origin| exceeded(message).at(origin).help(help))
    }
}

/// Counts the steps and the depth of all evaluations together. Resolving a type counts towards the depth, because
/// types and expressions contain each other, as in `[u8; N]`.
pub struct TotalEvaluationBudget {
    steps: WorkCounter,
    depth: Cell<usize>,
}

/// Holds one level of depth until it is dropped.
pub struct DepthGuard<'b>(&'b Cell<usize>);

impl Default for TotalEvaluationBudget {
    fn default() -> Self {
        Self { steps: WorkCounter::new(MAX_TOTAL_STEPS), depth: Cell::new(0) }
    }
}

impl TotalEvaluationBudget {
    /// Charges `steps`, and returns whether the total is within [`MAX_TOTAL_STEPS`].
    pub fn spend(&self, steps: usize) -> bool {
        self.steps.spend(steps)
    }

    /// Goes one level deeper. Hitting the limit costs as much as a whole evaluation.
    pub fn enter(&self) -> Result<DepthGuard<'_>, Diagnostic> {
        if self.depth.get() >= MAX_EVALUATION_DEPTH {
            self.steps.spend(MAX_STEPS);
            let message =
                format!("this evaluation nests more than {MAX_EVALUATION_DEPTH} deep, or leads back to itself");
            return Err(exceeded(message));
        }
        self.depth.update(|depth| depth + 1);
        Ok(DepthGuard(&self.depth))
    }
}

impl Drop for DepthGuard<'_> {
    fn drop(&mut self) {
        self.0.update(|depth| depth - 1);
    }
}
