//! Where in the schema a value comes from, as the server's estimator tracks it.
//!
//! It keeps a path as a Go slice and extends it with `append`, so two paths that grow from one stem can share their
//! last step, and the later one wins. `self.a.all(x, x.b.all(y, y == x.c))` is thus estimated with the size of `c`
//! for the list `b`. The same sharing is kept here, or verdicts near the limit would differ.

use crate::cel::names::unescape;
use crate::cel::shape::{Form, Shape};

#[derive(Clone, Copy)]
pub(super) enum AccessStep<'e> {
    Field(&'e str),
    Element,
    Key,
    Index,
}

/// The first `length` steps of a buffer. The default is the empty path, of a value that is computed.
#[derive(Clone, Copy, Default)]
pub(super) struct AccessPath {
    buffer: usize,
    length: usize,
}

pub(super) enum AccessedValue<'s> {
    /// A node of the schema, with its path from the rule's node, such as `.items[*]`.
    Node(Shape<'s>, String),
    Key,
}

#[derive(Default)]
pub(super) struct AccessPaths<'e> {
    buffers: Vec<Vec<AccessStep<'e>>>,
}

impl<'e> AccessPaths<'e> {
    fn steps(&self, path: AccessPath) -> &[AccessStep<'e>] {
        self.buffers.get(path.buffer).map_or(&[], |buffer| &buffer[..path.length])
    }

    pub fn extend(&mut self, path: AccessPath, step: AccessStep<'e>) -> AccessPath {
        // A buffer is full at each power of two.
        let is_full = path.length == 0 || path.length.is_power_of_two();
        let buffer = if is_full { self.buffers.len() } else { path.buffer };
        if is_full {
            self.buffers.push(self.steps(path).to_vec());
        }
        match self.buffers[buffer].get_mut(path.length) {
            Some(shared) => *shared = step,
            None => self.buffers[buffer].push(step),
        }
        AccessPath { buffer, length: path.length + 1 }
    }

    /// Follows `path` and then `more` from `root`. The first step is taken to be `self`, whatever its name.
    pub fn resolve<'s>(
        &self,
        path: AccessPath,
        more: Option<AccessStep<'e>>,
        root: Shape<'s>,
    ) -> Option<AccessedValue<'s>> {
        let mut steps = self.steps(path).get(1..)?.iter().chain(&more);
        steps.try_fold(AccessedValue::Node(root, String::new()), |target, step| match (target, step) {
            (AccessedValue::Node(shape, trail), AccessStep::Field(name)) => {
                Some(AccessedValue::Node(shape.field(name)?, format!("{trail}.{}", unescape(name)?)))
            }
            (AccessedValue::Node(shape, trail), AccessStep::Element) => {
                Some(AccessedValue::Node(shape.elements()?, trail + "[*]"))
            }
            (AccessedValue::Node(shape, _), AccessStep::Key) if matches!(shape.form(), Form::Map(_)) => {
                Some(AccessedValue::Key)
            }
            _ => None,
        })
    }
}
