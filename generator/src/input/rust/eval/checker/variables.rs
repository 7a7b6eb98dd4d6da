//! Tracks the variables that are in scope, with the hygiene of `macro_rules!`.

use crdsmith_schemas::Origin;
use proc_macro2::Ident;

use crate::input::rust::eval::error::{Evaluated, cannot};
use crate::input::rust::eval::tree::Slot;
use crate::input::rust::eval::typing::Type;
use crate::input::rust::syntax::{Files, name_of};

struct Variable {
    name: String,
    ident: Ident,
    slot: Slot,
    ty: Type,
    /// The macro whose own text declares the variable.
    expansion: Option<Expansion>,
}

/// A macro that is being expanded.
#[derive(Clone, Copy, PartialEq)]
pub struct Expansion {
    pub definition: Origin,
    /// The macro is defined in a function, and sees the variables before it.
    pub is_local: bool,
}

#[derive(Default)]
pub struct Variables {
    in_scope: Vec<Variable>,
    slot_count: usize,
    /// Each use of a variable so far.
    uses: Vec<Slot>,
    pub expansions: Vec<Expansion>,
}

/// The state at the start of a closure.
pub struct ClosureStart {
    slot_count: usize,
    use_count: usize,
}

impl Variables {
    pub fn count(&self) -> usize {
        self.in_scope.len()
    }

    pub fn truncate(&mut self, count: usize) {
        self.in_scope.truncate(count);
    }

    pub fn anonymous(&mut self) -> Slot {
        self.slot_count += 1;
        self.slot_count - 1
    }

    /// Declares a variable, unless another case of the pattern whose variables begin at `start` has declared it.
    pub fn declare(&mut self, ident: &Ident, ty: &Type, start: usize, files: &Files<'_>) -> (Slot, Type) {
        let (name, expansion) = (name_of(ident), self.expansion_of(ident, files));
        let mut of_pattern = self.in_scope[start..].iter();
        if let Some(earlier) = of_pattern.find(|it| it.name == name && it.expansion == expansion) {
            return (earlier.slot, earlier.ty.clone());
        }
        let slot = self.anonymous();
        self.in_scope.push(Variable { name, ident: ident.clone(), slot, ty: ty.clone(), expansion });
        (slot, ty.clone())
    }

    pub fn find(&mut self, ident: &Ident, files: &Files<'_>) -> Evaluated<Option<(Slot, Type)>> {
        let (name, expansion) = (name_of(ident), self.expansion_of(ident, files));
        let is_visible = |variable: &&Variable| {
            let is_around = |Expansion { definition, is_local }| {
                let origin = files.origin(&variable.ident);
                contains(definition, origin)
                    || is_local && origin.source == definition.source && origin.start < definition.start
            };
            variable.name == name && (variable.expansion == expansion || expansion.is_some_and(is_around))
        };
        let mut visible = self.in_scope.iter().rev().filter(is_visible);
        let Some(variable) = visible.next() else { return Ok(None) };
        // A location tells which macro wrote a name, but not which of its expansions did.
        let is_recursive = self.expansions.iter().filter(|active| Some(**active) == expansion).count() > 1;
        if is_recursive && visible.next().is_some() {
            return Err(cannot("a variable that several expansions of one macro declare"));
        }
        let found = (variable.slot, variable.ty.clone());
        self.uses.push(found.0);
        Ok(Some(found))
    }

    pub fn types_of(&self, name: &str) -> impl Iterator<Item = &Type> {
        self.in_scope.iter().filter(move |variable| variable.name == name).map(|variable| &variable.ty)
    }

    pub fn start_closure(&self) -> ClosureStart {
        ClosureStart { slot_count: self.slot_count, use_count: self.uses.len() }
    }

    /// Returns the outer variables that a closure has used.
    pub fn captures(&self, start: &ClosureStart) -> Vec<Slot> {
        let mut slots = self.uses[start.use_count..].to_vec();
        slots.retain(|slot| *slot < start.slot_count);
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    fn expansion_of(&self, ident: &Ident, files: &Files<'_>) -> Option<Expansion> {
        let origin = self.expansions.first().map(|_| files.origin(ident))?;
        self.expansions.iter().rev().find(|expansion| contains(expansion.definition, origin)).copied()
    }
}

fn contains(outer: Origin, inner: Origin) -> bool {
    inner.is_known() && outer.source == inner.source && outer.bytes().contains(&inner.bytes().start)
}
