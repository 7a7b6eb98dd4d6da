//! Runs loops.

use super::{Exit, Flow, Frame};
use crate::input::rust::eval::error::hash_order;
use crate::input::rust::eval::runtime::{Items, range_values};
use crate::input::rust::eval::tree::{Callee, Kind, Label, Node, Pattern};
use crate::input::rust::eval::typing::{MAPS, SETS};
use crate::input::rust::eval::value::Value;

impl Frame<'_> {
    /// Runs the body of a loop once, and returns the value of the loop if it ends.
    pub(super) fn iteration(&mut self, label: Label, body: &Node) -> Flow<Option<Value>> {
        match self.run(body) {
            Err(Exit::Break(target, value)) if target == label => Ok(Some(value)),
            Err(Exit::Continue(target)) if target == label => Ok(None),
            flow => flow.map(|_| None),
        }
    }

    pub(super) fn for_loop(&mut self, label: Label, pattern: &Pattern, source: &Node, body: &Node) -> Flow<()> {
        let items = match self.run(source)? {
            Value::Range(range) => range_values(&range)?,
            value => match self.runtime.items_of(&value, &self.type_of(source))? {
                items if items.is_ordered => Box::new(items.values.into_iter().map(Ok)),
                items => return self.unordered_loop(pattern, items, body),
            },
        };
        for item in items {
            self.bind(pattern, item?)?;
            if self.iteration(label, body)?.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Runs a loop over a hash map or a hash set. Its body may only add an item to a collection, as `extend` would.
    fn unordered_loop(&mut self, pattern: &Pattern, items: Items, body: &Node) -> Flow<()> {
        let (collection, added) = self.addition(body).ok_or_else(hash_order)?;
        self.bind(pattern, items.values[0].clone())?;
        let place = self.run(collection)?.place()?.clone();
        let (runtime, mut values) = (self.runtime, Vec::new());
        let before = runtime.write(&place, Value::Unknown(hash_order()))?;
        for item in items.values {
            self.bind(pattern, item)?;
            if *self.run(collection)?.place()? != place {
                return Err(hash_order().into());
            }
            let parts = match runtime.memory.without_side_effects(|| self.run_all(added)) {
                Ok(parts) => parts,
                Err(Exit::Error(error)) => return Err(error.into()),
                Err(_) => return Err(hash_order().into()),
            };
            values.push(if let [only] = &parts[..] { only.clone() } else { Value::Tuple(parts.into()) });
        }
        runtime.write(&place, runtime.extended(before, Items { values, is_ordered: false })?)?;
        Ok(())
    }

    /// Returns the receiver and the other arguments, if a block is only a call of `insert` or `push` on a variable.
    fn addition<'n>(&self, body: &'n Node) -> Option<(&'n Node, &'n [Node])> {
        let Kind::Block(nodes) = &body.kind else { return None };
        let [Node { kind: Kind::Call(callee, arguments), .. }, rest @ ..] = &nodes[..] else { return None };
        let Kind::Function(Callee::Library { name, owner, .. }) = &callee.kind else { return None };
        let owner = self.body.inference.finish(owner);
        let adds = match &**name {
            "insert" => owner.is_any(&MAPS) || owner.is_any(&SETS),
            name => name == "push" && owner.name() == "Vec",
        };
        let is_alone = rest.iter().all(|node| matches!(&node.kind, Kind::Tuple(parts) if parts.is_empty()));
        arguments.split_first().filter(|(receiver, _)| adds && is_alone && is_fixed_place(receiver))
    }
}

/// Returns whether a node only borrows a variable or a field of one.
fn is_fixed_place(node: &Node) -> bool {
    match &node.kind {
        Kind::BorrowMut(inner) | Kind::Retyped(inner) | Kind::Deref(inner) | Kind::Field(inner, _) => {
            is_fixed_place(inner)
        }
        kind => matches!(kind, Kind::Local(_)),
    }
}
