//! Runs checked code.

mod loops;
mod nodes;
mod patterns;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use syn::Expr;

use super::checker::Checker;
use super::error::{Evaluated, cannot};
use super::library::{self, Call};
use super::runtime::{Interpreter, Runtime};
use super::tree::{Body, Callee, Label, Node, Pattern, Slot};
use super::typing::{Env, Item, Resolver, Type};
use super::value::{Closure, Function, Memory, Place, Value};
use crate::diagnostics::Diagnostic;
use crate::input::rust::names::Def;
use crate::input::rust::types::Ty;

/// An item with its generic arguments, and the type that it is called as.
type Instance = (Def, Vec<Type>);

pub struct Machine<'m> {
    pub resolver: Resolver<'m>,
    memory: Memory,
    pub splices: RefCell<Vec<Ty>>,
    functions: RefCell<HashMap<Instance, Rc<Body>>>,
    constants: RefCell<HashMap<Instance, Value>>,
}

/// One call of a function or a closure.
struct Frame<'f> {
    machine: &'f Machine<'f>,
    runtime: Runtime<'f>,
    body: Rc<Body>,
    variables: HashMap<Slot, Place>,
}

/// Why an expression has no value.
enum Exit {
    Return(Value),
    Break(Label, Value),
    Continue(Label),
    Error(Diagnostic),
}

type Flow<T = Value> = Result<T, Exit>;

impl From<Diagnostic> for Exit {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

impl<'m> Machine<'m> {
    pub fn new(resolver: Resolver<'m>) -> Self {
        let (memory, splices, functions, constants) = Default::default();
        Self { resolver, memory, splices, functions, constants }
    }

    pub fn runtime(&self) -> Runtime<'_> {
        Runtime { resolver: &self.resolver, memory: &self.memory, splices: &self.splices, interpreter: self }
    }

    pub fn run(&self, body: &Rc<Body>, arguments: Vec<Value>) -> Evaluated<Value> {
        self.frame(body, HashMap::new()).call(&body.parameters, arguments, &body.value)
    }

    fn frame(&self, body: &Rc<Body>, variables: HashMap<Slot, Place>) -> Frame<'_> {
        Frame { machine: self, runtime: self.runtime(), body: Rc::clone(body), variables }
    }

    fn call_function(&self, item: &Item, called_as: Option<&Type>, arguments: Vec<Value>) -> Evaluated<Value> {
        let instance = instance(item, called_as);
        let cached = self.functions.borrow().get(&instance).cloned();
        let body = match cached {
            Some(body) => body,
            None => Rc::new(Checker::new(&self.resolver, &item.env).of_function(item, called_as)?),
        };
        self.functions.borrow_mut().insert(instance, Rc::clone(&body));
        self.run(&body, arguments)
    }

    fn constant(&self, item: &Item) -> Evaluated<Value> {
        let instance = instance(item, None);
        if let Some(value) = self.constants.borrow().get(&instance) {
            return Ok(value.clone());
        }
        let value = self.run(&Rc::new(Checker::new(&self.resolver, &item.env).of_constant(item)?), Vec::new())?;
        self.constants.borrow_mut().insert(instance, value.clone());
        Ok(value)
    }

    /// A closure may have moved a variable that it captures, or copied it along with itself. Which it did makes no
    /// difference as long as only its own calls change the variable, and a `move` closure changes none.
    fn call_closure(&self, closure: &Closure, arguments: Vec<Value>) -> Evaluated<Value> {
        let current = || closure.captured.iter().map(Place::read).collect::<Evaluated<Vec<_>>>();
        let is_as_expected = || self.runtime().identical(&current()?.into(), &closure.expected.borrow().clone().into());
        if !is_as_expected()? {
            return Err(cannot("a closure whose variables have changed since it was created"));
        }
        let code = &closure.code;
        if !code.is_move {
            // A value that is not shared can be changed without a copy.
            closure.expected.take();
        }
        let variables = code.captures.iter().copied().zip(closure.captured.iter().cloned()).collect();
        let result = self.frame(&closure.body, variables).call(&code.parameters, arguments, &code.value)?;
        if code.is_move && !is_as_expected()? {
            return Err(cannot("a `move` closure that changes its variables"));
        }
        closure.expected.replace(current()?);
        Ok(result)
    }
}

fn instance(item: &Item, called_as: Option<&Type>) -> Instance {
    (item.def.clone(), item.env.generics.iter().map(|(_, ty)| ty).chain(called_as).cloned().collect())
}

impl Interpreter for Machine<'_> {
    fn evaluate(&self, expr: &Expr, expected: &Type, env: &Env) -> Evaluated<(Value, Type)> {
        let body = Rc::new(Checker::new(&self.resolver, env).of_expr(expr, expected));
        let value =
            self.run(&body, Vec::new()).map_err(|error| self.resolver.types.program.files.locate(error, expr))?;
        Ok((value, body.inference.finish(&body.value.ty)))
    }

    fn call(&self, callee: &Value, arguments: Vec<Value>) -> Evaluated<Value> {
        let _depth = self.resolver.budget.descend()?;
        let (callee, ty) = match callee {
            Value::Function(function) => match &**function {
                Function::Closure(closure) => return self.call_closure(closure, arguments),
                Function::Named(callee, ty) => (callee, ty),
            },
            other => return Err(other.is_not("a function")),
        };
        let signature = ty.signature().filter(|(parameters, _)| parameters.len() == arguments.len());
        let (parameters, result) = signature.ok_or_else(|| ty.error().unwrap_or_else(wrong_arity))?;
        match callee {
            Callee::Item(item) => self.call_function(item, Some(ty), arguments),
            Callee::Constructor(variant) => Ok(Value::record(result.clone(), *variant, arguments)),
            Callee::Library { index, name, owner, target } => library::run(
                *index,
                &Call { runtime: self.runtime(), name, owner, target, arguments, parameters, result },
            ),
        }
    }

    fn call_item(&self, item: &Item, arguments: Vec<Value>) -> Evaluated<Value> {
        let _depth = self.resolver.budget.descend()?;
        self.call_function(item, None, arguments)
    }

    fn call_expr(&self, callee: &Expr, arguments: Vec<(Value, Type)>, result: &Type, env: &Env) -> Evaluated<Value> {
        let (arguments, types): (_, Vec<_>) = arguments.into_iter().unzip();
        let body = Checker::new(&self.resolver, env).of_call(callee, &types, result);
        let result = body.and_then(|body| self.run(&Rc::new(body), arguments));
        result.map_err(|error| self.resolver.types.program.files.locate(error, callee))
    }
}

impl Frame<'_> {
    fn call(&mut self, parameters: &[Pattern], arguments: Vec<Value>, value: &Node) -> Evaluated<Value> {
        if parameters.len() != arguments.len() {
            return Err(wrong_arity());
        }
        let bound =
            parameters.iter().zip(arguments).try_for_each(|(pattern, value)| self.bind(pattern, value).map(drop));
        match bound.and_then(|()| self.run(value)) {
            Ok(value) | Err(Exit::Return(value)) => Ok(value),
            Err(Exit::Error(error)) => Err(error),
            Err(Exit::Break(..) | Exit::Continue(_)) => Err(cannot("this outside a loop")),
        }
    }

    /// Returns the type of a node, as inference has ended with it.
    fn type_of(&self, node: &Node) -> Type {
        self.body.inference.finish(&node.ty)
    }
}

fn wrong_arity() -> Diagnostic {
    cannot("a call with this number of arguments")
}
