//! Evaluates what the attributes of an API need, and gives the results as JSON.

use std::rc::Rc;

use crdsmith_schemas::Keyword;
use proc_macro2::TokenStream;
use serde_json::Value as Json;
use syn::Expr;

use super::checker::Checker;
use super::error::{Evaluated, cannot};
use super::machine::Machine;
use super::runtime::{Interpreter, Purpose, Runtime};
use super::typing::{Env, Item, KUBE_TYPES, Resolver, Type};
use super::value::{OPEN_KEY, Value};
use crate::diagnostics::Diagnostic;
use crate::input::rust::names::Def;
use crate::input::rust::types::{Scope, SerdeDefault, SerdeField, Ty, Types};

/// One evaluation in one scope, with its own limit on steps.
pub struct Evaluation<'t> {
    machine: Machine<'t>,
    env: Env,
}

/// The value that serde fills in for a missing field, or for all those of a struct.
#[derive(Clone)]
pub struct DefaultValue(Value);

/// The result of a schema function. The JSON refers to the schemas of types by their indices.
pub type WrittenSchema = (Json, Vec<Ty>);

/// Evaluates an integer in a type, such as the length of an array.
pub fn integer_constant(types: &Types<'_>, expr: &Expr, scope: &Scope) -> Evaluated<i128> {
    let evaluation = Evaluation::new(types, scope);
    evaluation.with_value(expr, |value, _| Ok(value.integer()?.value))
}

impl DefaultValue {
    pub fn field(&self, index: usize) -> Evaluated<Self> {
        self.0.child(index).map(Self)
    }
}

impl<'t> Evaluation<'t> {
    pub fn new(types: &'t Types<'t>, scope: &Scope) -> Self {
        let resolver = Resolver::new(types, scope.module);
        Self { env: resolver.env_of(scope), machine: Machine::new(resolver) }
    }

    /// Evaluates an expression, and serializes it.
    pub fn json(&self, expr: &Expr) -> Evaluated<Json> {
        self.with_value(expr, |value, _| self.serialize(&value))
    }

    /// Evaluates `expr.to_string()`.
    pub fn string(&self, expr: &Expr) -> Evaluated<String> {
        self.with_value(expr, |value, ty| self.runtime().display(&value, &ty))
    }

    /// Evaluates the input of `json!`.
    pub fn json_tokens(&self, tokens: TokenStream) -> Evaluated<Json> {
        let body = Checker::new(&self.machine.resolver, &self.env).of_json(tokens.clone())?;
        let json = self.machine.run(&Rc::new(body), Vec::new()).and_then(|value| self.serialize(&value));
        json.map_err(|error| self.locate(error, &tokens))
    }

    /// Calls the function that `path` names, and serializes its result; `None` if the path names no function.
    pub fn result_of(&self, path: &Expr) -> Option<Evaluated<Json>> {
        let function =
            self.with_value(path, |value, _| Ok(value)).ok().filter(|it| matches!(it, Value::Function(_)))?;
        let json = self.machine.call(&function, Vec::new()).and_then(|value| self.serialize(&value));
        Some(json.map_err(|error| self.locate(error, path)))
    }

    /// Evaluates an expression of `#[x_kube]` to kube's `Rule` or `MergeStrategy`, which `name` says.
    pub fn kube_keywords(&self, expr: &Expr, name: &str) -> Evaluated<Json> {
        let resolver = &self.machine.resolver;
        // kube's derive imports these types.
        let env = self.env.with(KUBE_TYPES.map(|name| (name.to_owned(), resolver.stand_in(name, Vec::new()))));
        let (value, ty) = self.machine.evaluate(expr, &Type::hole(), &env)?;
        let source = if matches!(value, Value::Text(_)) { Type::named("str").inside("&") } else { ty };
        let converted = self.runtime().convert(value, &source, &resolver.stand_in(name, Vec::new()));
        converted.and_then(|value| self.serialize(&value)).map_err(|error| self.locate(error, expr))
    }

    pub fn discriminant(&self, ty: &Ty, variant: usize) -> Evaluated<i128> {
        self.runtime().discriminant(&self.machine.resolver.exact(ty), variant)
    }

    /// Runs the `#[serde(default)]` of a field, or of the struct if there is no field.
    pub fn default(&self, default: &SerdeDefault, field: Option<&SerdeField>) -> Evaluated<DefaultValue> {
        let own = || self.env.generic("Self").cloned().unwrap_or_else(Type::hole);
        let ty = field.map_or_else(own, |field| self.machine.resolver.resolve(&field.ty, &self.env));
        self.runtime().serde_default(default, &ty, &self.env).map(DefaultValue)
    }

    /// Evaluates an expression that is the default of `field`.
    pub fn inline_default(&self, expr: &Expr, field: &SerdeField) -> Evaluated<DefaultValue> {
        let ty = self.machine.resolver.resolve(&field.ty, &self.env);
        Ok(DefaultValue(self.machine.evaluate(expr, &ty, &self.env)?.0))
    }

    /// Serializes the default of a field; `None` if `skip_serializing_if` leaves it out.
    pub fn serialize_field(&self, field: &SerdeField, value: &DefaultValue) -> Evaluated<Option<Json>> {
        self.runtime().serialize_field(field, &value.0, &self.env, Purpose::Crd)
    }

    /// Calls the function of `schema_with`.
    pub fn schema_with(self, function: &Expr) -> Evaluated<WrittenSchema> {
        let (generator, ty) = (self.generator(), Type::hole().inside("Generator").inside("&mut"));
        let schema = self.machine.call_expr(function, vec![(generator, ty)], &Type::hole(), &self.env)?;
        self.written_schema(&schema)
    }

    /// Calls the `json_schema` of an `impl JsonSchema`, which is the scope of this evaluation.
    pub fn json_schema(self, function: &Def) -> Evaluated<WrittenSchema> {
        let schema =
            self.machine.call_item(&Item { def: function.clone(), env: self.env.clone() }, vec![self.generator()])?;
        self.written_schema(&schema)
    }

    /// Applies a function, or a value with an `impl Transform`, to a derived schema, and returns what it adds.
    pub fn transform(&self, transform: &Expr) -> Evaluated<Json> {
        let schema = self.runtime().memory.allocate(Runtime::open_schema());
        let function = Type::function([Type::named("schemars::Schema").inside("&mut")], Type::unit());
        let (value, ty) = self.machine.evaluate(transform, &function, &self.env)?;
        let applied = match value {
            Value::Function(_) => self.machine.call(&value, vec![schema.clone().into()]),
            _ => {
                let arguments = [self.runtime().memory.allocate(value).into(), schema.clone().into()];
                self.runtime().call_required("Transform", "transform", &ty, &arguments)
            }
        };
        let added = applied.and_then(|_| self.serialize(&schema.read()?)).and_then(without_removals);
        added.map_err(|error| self.locate(error, transform))
    }

    fn runtime(&self) -> Runtime<'_> {
        self.machine.runtime()
    }

    fn with_value<T>(&self, expr: &Expr, work: impl FnOnce(Value, Type) -> Evaluated<T>) -> Evaluated<T> {
        let (value, ty) = self.machine.evaluate(expr, &Type::hole(), &self.env)?;
        work(value, ty).map_err(|error| self.locate(error, expr))
    }

    fn serialize(&self, value: &Value) -> Evaluated<Json> {
        self.runtime().serialize(value, Purpose::Crd)
    }

    fn generator(&self) -> Value {
        self.runtime().memory.allocate(Value::unit()).into()
    }

    fn written_schema(self, schema: &Value) -> Evaluated<WrittenSchema> {
        let mut json = self.serialize(schema)?;
        self.runtime().mark_replaced_lists(&mut json);
        Ok((without_removals(json)?, self.machine.splices.into_inner()))
    }

    fn locate(&self, error: Diagnostic, node: &impl syn::spanned::Spanned) -> Diagnostic {
        self.machine.resolver.types.program.files.locate(error, node)
    }
}

/// Refuses the removal of `required` or `enum` from a derived schema whose type is not known.
fn without_removals(json: Json) -> Evaluated<Json> {
    let mut pending = vec![&json];
    while let Some(node) = pending.pop() {
        let is_removed =
            |keyword: &Keyword| node.get(OPEN_KEY).is_some() && node.get(keyword.name()) == Some(&Json::Null);
        if let Some(keyword) = [Keyword::Required, Keyword::Enum].into_iter().find(is_removed) {
            return Err(cannot(format_args!(
                "the removal of `{keyword}` from a part of a derived schema, or in a transform"
            )));
        }
        pending.extend(node.as_object().into_iter().flat_map(|members| members.values()));
        pending.extend(node.as_array().into_iter().flatten());
    }
    Ok(json)
}
