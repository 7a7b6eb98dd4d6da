//! The type checker.

mod advice;
mod calls;
mod constants;
mod format_string;
mod loops;
mod unify;

use std::collections::HashMap;
use std::sync::Arc;

use super::names;
use super::problem::{Problem, Span};
use super::shape::{Form, Shape};
use super::syntax::{self, Element, Expr, Kind, Literal, Selection};
use super::types::{Generic, Type};
use crate::Release;
use crate::budget::Budget;
use crate::finding_names::{CEL_RESULT_TYPE, CEL_TYPE, CEL_UNKNOWN_FIELD, CEL_UNKNOWN_NAME};
use crate::release::Server;
use crate::release::changes::{BARE_RESERVED_NAMES, NETWORKS, OPTIONAL_TYPE_NAME};
use unify::Unifier;

/// How many problems of one expression are reported.
const MAX_PROBLEMS: usize = 10;
/// The work that compiling counts, besides type inference.
const STEPS_PER_RULE: usize = 300;
const STEPS_PER_BYTE: usize = 40;
/// The server's types under `google.protobuf`, besides `Duration` and `Timestamp`.
const PROTOBUF_TYPES: &str = "Any BoolValue BytesValue DoubleValue Empty FloatValue Int32Value Int64Value ListValue \
                              NullValue StringValue Struct UInt32Value UInt64Value Value";

/// The inputs of compilation, besides the expression's text.
#[derive(Clone, Copy)]
pub(super) struct Environment<'s> {
    /// The shape of `self` and `oldSelf`.
    pub shape: Shape<'s>,
    pub optional_old_self: bool,
    /// The rule is already stored, so it may use the functions that a new rule may use only in the next release.
    pub is_stored: bool,
    pub server: &'s Server,
    pub budget: &'s Budget,
}

impl Environment<'_> {
    /// Returns the release that decides which functions are there.
    fn library(self) -> Release {
        Release(self.server.release.0.saturating_add(self.is_stored.into()))
    }
}

/// Parses and checks `source`, which must be of the type `wanted`.
pub(super) fn compile(source: &str, environment: Environment<'_>, wanted: &Type) -> Result<Expr, Vec<Problem>> {
    if !environment.budget.spend(STEPS_PER_RULE + STEPS_PER_BYTE * source.len()) {
        return Err(vec![Problem::not_modelled(&(0..source.len()), "so many rules")]);
    }
    let mut expr = syntax::parse(source, environment.library(), environment.server).map_err(|problem| vec![problem])?;
    let mut checker = Checker::new(source, environment);
    checker.check(&mut expr);
    checker.settle(&mut expr);
    environment.budget.spend(3 * checker.unifier.steps());
    if checker.unifier.gave_up() {
        return Err(vec![Problem::not_modelled(&expr.span, "types as large as these")]);
    }
    let mut problems = checker.problems;
    if problems.is_empty() {
        constants::check(&mut expr, false, environment.server, environment.budget, &mut problems);
    }
    if problems.is_empty() && expr.ty != *wanted {
        let message = format!("the result must be of type {wanted}, not {}", expr.ty);
        problems.push(Problem::new(CEL_RESULT_TYPE, &expr.span, message).help(advice::on_result(&expr.ty, wanted)));
    }
    problems.truncate(MAX_PROBLEMS);
    if problems.is_empty() { Ok(expr) } else { Err(problems) }
}

struct Checker<'s> {
    source: &'s str,
    /// See [`Environment::library`].
    library: Release,
    server: &'s Server,
    budget: &'s Budget,
    unifier: Unifier,
    /// The variables in scope, with the innermost last.
    variables: Vec<(String, Type)>,
    objects: HashMap<Arc<str>, Shape<'s>>,
    problems: Vec<Problem>,
}

impl<'s> Checker<'s> {
    fn new(source: &'s str, environment: Environment<'s>) -> Self {
        let mut checker = Self {
            source,
            library: environment.library(),
            server: environment.server,
            budget: environment.budget,
            unifier: Unifier::new(),
            variables: Vec::new(),
            objects: HashMap::new(),
            problems: Vec::new(),
        };
        let ty = checker.type_of(environment.shape, "self".into());
        let old = if environment.optional_old_self { Type::optional(ty.clone()) } else { ty.clone() };
        checker.variables = vec![("self".into(), ty), ("oldSelf".into(), old)];
        checker
    }

    fn type_of(&mut self, shape: Shape<'s>, path: String) -> Type {
        match shape.form() {
            Form::Untyped | Form::IntOrString => Type::Dyn,
            Form::Bool => Type::Bool,
            Form::Int => Type::Int,
            Form::Double => Type::Double,
            Form::String => Type::String,
            Form::Bytes => Type::Bytes,
            Form::Duration => Type::Duration,
            Form::Date | Form::DateTime => Type::Timestamp,
            Form::List(items) => Type::list(self.type_of(items, path + "[*]")),
            Form::Map(values) => Type::map(Type::String, self.type_of(values, path + "[*]")),
            Form::Object => {
                let path = Arc::<str>::from(path);
                self.objects.insert(path.clone(), shape);
                Type::Object(path)
            }
        }
    }

    fn report(&mut self, problem: Problem) -> Type {
        self.problems.push(problem);
        Type::Error
    }

    fn check(&mut self, expr: &mut Expr) -> Type {
        if let Some(ty) = self.type_name(expr) {
            expr.kind = Kind::TypeName(ty.runtime_name());
            expr.ty = Type::Generic(Generic::Type, [ty].into());
            return expr.ty.clone();
        }
        expr.ty = match &mut expr.kind {
            Kind::Literal(literal) => literal_type(literal),
            Kind::TypeName(_) => expr.ty.clone(),
            Kind::Variable(name) => self.variable(name, &expr.span),
            Kind::Select(operand, field, selection) => self.select(operand, field, *selection, &expr.span),
            Kind::Call(call) => self.call(call, &expr.span),
            Kind::Logic { terms, .. } => {
                for term in terms {
                    self.condition(term);
                }
                Type::Bool
            }
            Kind::List(items) => self.list(items),
            Kind::Map(entries) => self.map(entries),
            Kind::Loop(each) => self.each(each),
        };
        expr.ty.clone()
    }

    fn settle(&self, expr: &mut Expr) {
        expr.ty = self.unifier.settle(&expr.ty);
        for child in expr.children_mut() {
            self.settle(child);
        }
    }

    /// Reports `expr` unless its type fits `wanted`.
    fn expect(&mut self, expr: &Expr, wanted: &Type) {
        if !self.unifier.fit(std::slice::from_ref(&expr.ty), std::slice::from_ref(wanted)) {
            let (found, wanted) = (self.unifier.settle(&expr.ty), self.unifier.settle(wanted));
            let problem = Problem::new(CEL_TYPE, &expr.span, format!("expected {wanted}, found {found}"));
            self.report(problem.help(advice::on_result(&found, &wanted)));
        }
    }

    fn condition(&mut self, expr: &mut Expr) {
        self.check(expr);
        self.expect(expr, &Type::Bool);
    }

    fn bound_type(&self, name: &str) -> Option<&Type> {
        self.variables.iter().rev().find(|(bound, _)| bound == name).map(|(_, ty)| ty)
    }

    /// Returns the type that `expr` names, as `int` and `net.IP` do.
    fn type_name(&self, expr: &Expr) -> Option<Type> {
        match &expr.kind {
            Kind::Variable(name) if name == "optional_type" && self.server.release < OPTIONAL_TYPE_NAME => None,
            Kind::Select(_, last, _) if matches!(last.as_str(), "IP" | "CIDR") && self.library < NETWORKS => None,
            Kind::Variable(name) if self.bound_type(name).is_none() => Type::named(name),
            Kind::Select(_, last, _) if matches!(last.as_str(), "Duration" | "Timestamp" | "IP" | "CIDR") => {
                Type::named(&expr.dotted_name()?)
            }
            _ => None,
        }
    }

    fn variable(&mut self, name: &str, span: &Span) -> Type {
        match self.bound_type(name) {
            Some(ty) => ty.clone(),
            // This is the rest of a name such as `max-size`, whose first part is already reported.
            None if self.source[..span.start].ends_with('-') && !self.problems.is_empty() => Type::Error,
            None => {
                let problem = Problem::new(CEL_UNKNOWN_NAME, span, format!("there is no variable `{name}`"));
                self.report(problem.help(self.variable_advice(name, span)))
            }
        }
    }

    fn select(&mut self, operand: &mut Expr, field: &str, selection: Selection, span: &Span) -> Type {
        if PROTOBUF_TYPES.split(' ').any(|name| name == field)
            && operand.dotted_name().is_some_and(|name| name == "google.protobuf")
        {
            return self.report(Problem::not_modelled(span, "the types of protobuf"));
        }
        let outer = self.check(operand);
        let outer = self.unifier.resolve(&outer);
        let ty = self.field(outer.inside_optional().unwrap_or(&outer), field, span);
        match selection {
            Selection::Presence => Type::Bool,
            Selection::Value if !outer.is(Generic::Optional) => ty,
            _ => Type::optional(ty),
        }
    }

    fn field(&mut self, owner: &Type, field: &str, span: &Span) -> Type {
        match owner {
            Type::Error => Type::Error,
            Type::Generic(Generic::Map, parameters) => parameters[1].clone(),
            Type::Object(path) => {
                let shape = self.objects[path];
                let may_be_bare = names::is_reserved(field) && self.library >= BARE_RESERVED_NAMES;
                let escaped = if may_be_bare { format!("__{field}__") } else { field.to_owned() };
                if let Some(found) = shape.field(&escaped) {
                    return self.type_of(found, format!("{path}.{escaped}"));
                }
                let problem = Problem::new(CEL_UNKNOWN_FIELD, span, format!("`{path}` has no field `{field}`"));
                self.report(problem.help(advice::on_field(shape, field, &self.source[span.end..], self.budget)))
            }
            _ if owner.is_open() => self.assume_dyn(owner),
            _ => {
                let message = format!("a value of type {} has no fields", self.unifier.settle(owner));
                self.report(Problem::new(CEL_TYPE, span, message).help(advice::on_selection(owner, field)))
            }
        }
    }

    fn assume_dyn(&mut self, open: &Type) -> Type {
        self.unifier.fit(&[Type::Dyn], std::slice::from_ref(open));
        if *open == Type::Error { Type::Error } else { Type::Dyn }
    }

    fn list(&mut self, items: &mut [Element]) -> Type {
        let mut joined = None;
        for item in items {
            let ty = self.element(item);
            joined = Some(self.join(joined, ty));
        }
        Type::list(joined.unwrap_or_else(|| self.unifier.unknown()))
    }

    fn map(&mut self, entries: &mut [(Expr, Element)]) -> Type {
        let (mut keys, mut values) = (None, None);
        for (key, value) in entries {
            let (key, value) = (self.check(key), self.element(value));
            (keys, values) = (Some(self.join(keys, key)), Some(self.join(values, value)));
        }
        let [keys, values] = [keys, values].map(|joined| joined.unwrap_or_else(|| self.unifier.unknown()));
        Type::map(keys, values)
    }

    fn element(&mut self, element: &mut Element) -> Type {
        let ty = self.check(&mut element.value);
        match ty.inside_optional() {
            Some(inside) if element.optional => inside.clone(),
            None if element.optional && ty != Type::Error => {
                let message = format!("`?` takes an optional, not {}", self.unifier.settle(&ty));
                self.report(Problem::new(CEL_TYPE, &element.value.span, message))
            }
            _ => ty,
        }
    }

    fn join(&mut self, earlier: Option<Type>, next: Type) -> Type {
        let Some(earlier) = earlier else { return next };
        let fits = self.unifier.fit(std::slice::from_ref(&earlier), std::slice::from_ref(&next));
        if fits { unify::wider(&earlier, &next).clone() } else { Type::Dyn }
    }
}

fn literal_type(literal: &Literal) -> Type {
    match literal {
        Literal::Null => Type::Null,
        Literal::Bool(_) => Type::Bool,
        Literal::Int(_) => Type::Int,
        Literal::Uint(_) => Type::Uint,
        Literal::Double(_) => Type::Double,
        Literal::String(_) => Type::String,
        Literal::Bytes(_) => Type::Bytes,
    }
}
