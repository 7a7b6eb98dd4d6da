//! Holds the variables that an expression sees.

use std::cell::RefCell;
use std::rc::Rc;

use super::Value;
use crate::input::rust::types::Scope;

/// The variables and the scope of a running function. A clone shares the variables, as a closure does.
#[derive(Clone)]
pub struct Frame {
    pub scope: Scope,
    locals: Vec<(String, Rc<RefCell<Value>>)>,
    sees_kube: bool,
}

impl Frame {
    pub fn new(scope: &Scope) -> Self {
        Self { scope: scope.clone(), locals: Vec::new(), sees_kube: false }
    }

    /// Creates the frame of an expression in `#[x_kube]`.
    pub fn with_kube_imports(scope: &Scope) -> Self {
        Self { sees_kube: true, ..Self::new(scope) }
    }

    /// Returns whether kube's `Rule` and the types that go with it need no import.
    pub fn sees_kube(&self) -> bool {
        self.sees_kube
    }

    pub fn local(&self, name: &str) -> Option<&RefCell<Value>> {
        self.locals.iter().rev().find(|(local, _)| local == name).map(|(_, slot)| &**slot)
    }

    pub fn local_count(&self) -> usize {
        self.locals.len()
    }

    pub fn bind(&mut self, name: String, value: Value) {
        self.locals.push((name, Rc::new(RefCell::new(value))));
    }

    /// Runs `work`, and then forgets the variables and the items that it declared.
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (locals, module) = (self.locals.len(), self.scope.module);
        let result = work(self);
        self.locals.truncate(locals);
        self.scope.module = module;
        result
    }
}
