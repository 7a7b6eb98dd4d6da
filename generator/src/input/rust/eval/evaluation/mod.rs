//! Runs the user's code. Calls, expressions and patterns recurse into each other, and nothing else is here.

mod expressions;
mod patterns;

use proc_macro2::TokenStream;
use serde_json::Value as Json;
use syn::spanned::Spanned;
use syn::{Expr, FnArg};

use super::budget::StepBudget;
use super::converter::Converter;
use super::derived_schema::{OpenMap, Splices};
use super::error::{Evaluated, cannot};
use super::formatter::TextFormatter;
use super::interpreter::Interpreter;
use super::library::{LibraryFunctions, Methods, schemas};
use super::serializer::JsonSerializer;
use super::value::{Frame, Function, Value};
use super::{macros, operators};
use crate::diagnostics::Diagnostic;
use crate::input::rust::names::Def;
use crate::input::rust::types::{Scope, SerdeField, Ty, Types, parameter_names};

/// One evaluation, with its own limit on steps.
pub struct Evaluation<'t> {
    types: &'t Types<'t>,
    budget: StepBudget<'t>,
    splices: Splices,
}

/// Why an expression has no value.
enum EarlyExit {
    Return(Value),
    Error(Diagnostic),
}

type Flow<T = Value> = Result<T, EarlyExit>;

impl From<Diagnostic> for EarlyExit {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

/// Converts the result of a function's body to the result of the function.
fn returned(flow: Flow) -> Evaluated<Value> {
    match flow {
        Ok(value) | Err(EarlyExit::Return(value)) => Ok(value),
        Err(EarlyExit::Error(error)) => Err(error),
    }
}

/// Evaluates an integer in a type, such as the length of an array.
pub fn integer_constant(types: &Types<'_>, expr: &Expr, scope: &Scope) -> Evaluated<i128> {
    Evaluation::new(types).integer(expr, scope)
}

impl<'t> Evaluation<'t> {
    pub fn new(types: &'t Types<'t>) -> Self {
        Self { types, budget: StepBudget::new(&types.evaluation_budget), splices: Splices::default() }
    }

    /// Evaluates an expression, and serializes it as a value of type `ty`.
    pub fn json(&self, expr: &Expr, ty: &Ty, scope: &Scope) -> Evaluated<Json> {
        let json = self.value(expr, scope).and_then(|value| self.serialize(value, ty));
        json.map_err(|error| self.locate(error, expr))
    }

    /// Evaluates `expr.to_string()`.
    pub fn string(&self, expr: &Expr, scope: &Scope) -> Evaluated<String> {
        let string = self.value(expr, scope).and_then(|value| self.formatter().display(&value));
        string.map_err(|error| self.locate(error, expr))
    }

    /// Evaluates the input of `json!`.
    pub fn json_tokens(&self, tokens: TokenStream, scope: &Scope) -> Evaluated<Value> {
        let literal = self.types.program.files.parsed(macros::json_literal(tokens))?;
        returned(self.json_literal(&literal, &mut Frame::new(scope)))
    }

    /// Applies a function, or a value with an `impl Transform`, to a derived schema, and returns what it adds.
    pub fn transform(&self, transform: &Expr, scope: &Scope) -> Evaluated<Json> {
        let schema = OpenMap::Schema.create();
        let applied = self.value(transform, scope).and_then(|value| match value {
            Value::Function(_) => self.call(&value, vec![schema.clone()]),
            _ => self.methods().call(value, "transform", &[], vec![schema.clone()]),
        });
        applied.map_err(|error| self.locate(error, transform))?;
        self.serialize(schema, &Ty::Unknown)
    }

    /// Evaluates an expression of `#[x_kube]` or `#[kube(validation)]` to a rule, or to the keywords of a merge strategy.
    pub fn kube_keywords(&self, expr: &Expr, scope: &Scope) -> Evaluated<Json> {
        let value = returned(self.expr(expr, &mut Frame::with_kube_imports(scope)));
        let json = value.and_then(|value| schemas::rule(&value)).and_then(|rule| self.serialize(rule, &Ty::Unknown));
        json.map_err(|error| self.locate(error, expr))
    }

    pub fn discriminant(&self, ty: &Ty, variant: usize) -> Evaluated<i128> {
        operators::discriminant(ty, variant, self.types, self)
    }

    pub fn serialize(&self, value: Value, ty: &Ty) -> Evaluated<Json> {
        self.serializer().serialize(value, ty)
    }

    /// Serializes the value of a field; `None` if `skip_serializing_if` leaves it out.
    pub fn serialize_field(&self, field: &SerdeField, value: Value, scope: &Scope) -> Evaluated<Option<Json>> {
        self.serializer().serialize_field(field, value, scope)
    }

    /// Returns the types whose schemas were asked for. A schema refers to them by index.
    pub fn into_spliced_types(self) -> Vec<Ty> {
        self.splices.into_types()
    }

    pub fn converter(&self) -> Converter<'_> {
        Converter::new(self.types, &self.budget, self)
    }

    fn formatter(&self) -> TextFormatter<'_> {
        TextFormatter::new(self.types, &self.budget, self)
    }

    fn serializer(&self) -> JsonSerializer<'_> {
        JsonSerializer::new(self.types, &self.budget, self)
    }

    fn methods(&self) -> Methods<'_> {
        Methods::new(self.types, &self.budget, self, &self.splices)
    }

    fn library(&self) -> LibraryFunctions<'_> {
        LibraryFunctions::new(self.types, &self.budget, self, &self.splices)
    }

    fn locate(&self, error: Diagnostic, node: &impl Spanned) -> Diagnostic {
        self.types.program.files.locate(error, node)
    }
}

impl Interpreter for Evaluation<'_> {
    fn value(&self, expr: &Expr, scope: &Scope) -> Evaluated<Value> {
        returned(self.expr(expr, &mut Frame::new(scope)))
    }

    fn integer(&self, expr: &Expr, scope: &Scope) -> Evaluated<i128> {
        let integer = self.value(expr, scope).and_then(|value| value.integer());
        integer.map_err(|error| self.locate(error, expr))
    }

    fn call_expr(&self, callee: &Expr, arguments: Vec<Value>, scope: &Scope) -> Evaluated<Value> {
        let result = self.value(callee, scope).and_then(|function| self.call(&function, arguments));
        result.map_err(|error| self.locate(error, callee))
    }

    fn call(&self, callee: &Value, arguments: Vec<Value>) -> Evaluated<Value> {
        let _depth = self.budget.descend()?;
        let Value::Function(function) = callee else {
            return Err(cannot(format_args!("a call of {}", callee.describe())));
        };
        match &**function {
            Function::Item(def, scope, turbofish) => self.call_item(def, scope, turbofish, arguments),
            Function::Closure(closure, captured) => {
                self.budget.charge(captured.local_count())?;
                let mut frame = captured.clone();
                let mut parameters = closure.inputs.iter().zip(arguments);
                let bound = parameters
                    .try_for_each(|(pattern, value)| self.match_pattern(pattern, value, &mut frame).map(drop));
                returned(bound.and_then(|()| self.expr(&closure.body, &mut frame)))
            }
            Function::Constructor(ty, variant) => {
                let (adt, scope) = self.types.definition(ty)?;
                let declared = &adt.variants[*variant].fields;
                if declared.len() != arguments.len() {
                    return Err(cannot("a constructor with this number of fields"));
                }
                let fields = declared.iter().zip(arguments);
                let fields = fields
                    .map(|(field, value)| self.converter().with_type(value, &self.types.resolve(&field.ty, &scope)));
                Ok(Value::record(ty.clone(), *variant, fields.collect::<Evaluated<_>>()?))
            }
            Function::Associated(owner, name) => self.library().call_associated(owner, name, arguments),
            Function::Library(path, turbofish) => self.library().call_free(path, turbofish, arguments),
        }
    }

    fn call_item(&self, def: &Def, scope: &Scope, turbofish: &[Ty], arguments: Vec<Value>) -> Evaluated<Value> {
        let _depth = self.budget.descend()?;
        let function = self.types.program.files.parsed(self.types.program.function(def))?;
        let generics = turbofish.iter().cloned().chain(std::iter::repeat(Ty::Unknown));
        let mut frame = Frame::new(&scope.with(parameter_names(&function.sig.generics).zip(generics)));
        let bound = function.sig.inputs.iter().zip(arguments).try_for_each(|(parameter, value)| match parameter {
            FnArg::Receiver(_) => {
                frame.bind("self".to_owned(), value);
                Ok(())
            }
            FnArg::Typed(typed) => self.match_pattern(&syn::Pat::Type(typed.clone()), value, &mut frame).map(drop),
        });
        let result = returned(bound.and_then(|()| self.block(&function.block, &mut frame)));
        let typed = result.and_then(|value| match &function.sig.output {
            syn::ReturnType::Type(_, ty) => self.converter().with_type(value, &self.types.resolve(ty, &frame.scope)),
            syn::ReturnType::Default => Ok(value),
        });
        typed.map_err(|error| self.locate(error, &function.sig.ident))
    }
}
