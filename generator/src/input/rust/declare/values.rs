//! Evaluates and locates the values that are written in attributes.

use crdsmith_markers::{self as written, Word};
use crdsmith_schemas::Origin;
use quote::ToTokens;
use serde_json::Value as Json;
use syn::spanned::Spanned;
use syn::{Expr, LitStr};

use crate::diagnostics::Diagnostic;
use crate::input::rust::eval::Evaluation;
use crate::input::rust::syntax::Files;
use crate::input::rust::types::{Scope, Types};
use crate::model::declared::Name;
use crate::model::{Gate, TerraformOptions};

/// A read-only view of the program from the scope of some attributes. Each expression is a separate evaluation.
#[derive(Clone, Copy)]
pub struct Values<'v> {
    pub types: &'v Types<'v>,
    pub scope: &'v Scope,
}

impl<'v> Values<'v> {
    pub fn files(self) -> &'v Files<'v> {
        &self.types.program.files
    }

    pub fn origin(self, node: &impl Spanned) -> Origin {
        self.files().origin(node)
    }

    pub fn evaluation(self) -> Evaluation<'v> {
        Evaluation::new(self.types, self.scope)
    }

    /// Evaluates a Rust expression, and serializes the result.
    pub fn json(self, expr: &Expr) -> Result<Json, Diagnostic> {
        self.evaluation().json(expr)
    }

    /// Evaluates tokens in the syntax of `json!`.
    pub fn json_literal(self, tokens: &impl ToTokens) -> Result<Json, Diagnostic> {
        self.evaluation().json_tokens(tokens.to_token_stream())
    }

    pub fn text(self, expr: &Expr) -> Result<String, Diagnostic> {
        self.evaluation().string(expr)
    }

    pub fn optional_text(self, expr: &Option<Expr>) -> Result<Option<String>, Diagnostic> {
        expr.as_ref().map(|expr| self.text(expr)).transpose()
    }

    pub fn names(self, words: &[Word]) -> Vec<Name> {
        words.iter().map(|word| Name { text: word.text.clone(), origin: self.origin(&word.span) }).collect()
    }

    pub fn name(self, string: &LitStr) -> Name {
        Name { text: string.value(), origin: self.origin(string) }
    }

    pub fn gate(self, name: &LitStr) -> Gate {
        Gate { name: name.value(), origin: self.origin(name) }
    }
}

pub fn terraform_options(options: &written::Terraform, origin: Origin) -> TerraformOptions {
    let written::Terraform { ref name, sensitive, computed, json, skip } = *options;
    TerraformOptions { name: name.as_ref().map(LitStr::value), sensitive, computed, json, skip, origin }
}
