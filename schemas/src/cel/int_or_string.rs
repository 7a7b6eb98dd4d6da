//! Rules that compile, and then fail on an int-or-string of the type that their author forgot.
//!
//! Such a value is `dyn`, so every call on it compiles. The check follows a rule once for each combination of types,
//! knowing nothing else of the object, and finds the calls that are reached with a type that they do not take.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::problem::{Problem, Span, excerpt};
use super::shape::{Form, Shape};
use super::syntax::{self, Call, Expr, Kind, Literal, Loop, Selection, Yield};
use super::types::Type;
use crate::Schema;
use crate::budget::Budget;
use crate::finding_names::CEL_INT_OR_STRING;

/// The types of this many values vary together. A rule with more is followed for one such group at a time.
const GROUP_SIZE: usize = 5;

/// Checks the compiled rule `source`, which is on the node `shape`.
pub(super) fn check(rule: &Expr, source: &str, shape: Shape<'_>, budget: &Budget) -> Option<Problem> {
    let mut survey = Trial::new(shape, &[], budget);
    survey.follow(rule);
    let mut failures = BTreeMap::new();
    for group in Vec::from_iter(survey.seen).chunks(GROUP_SIZE) {
        for combination in 0..1 << group.len() {
            let type_at = |index: usize| if combination >> index & 1 == 0 { Scalar::Int } else { Scalar::String };
            let types: Vec<_> = group.iter().enumerate().map(|(index, place)| (*place, type_at(index))).collect();
            if let Outcome::Fails(found) = Trial::new(shape, &types, budget).follow(rule)
                && is_possible(shape, &types, budget)
            {
                for failure in found {
                    failures.entry(failure.value.start).or_insert(failure);
                }
            }
        }
    }
    problem(&failures.into_values().collect::<Vec<_>>(), source)
}

/// Returns whether values can have these types, given their enums, their own rules and the other rules on `shape`.
fn is_possible<'s>(shape: Shape<'s>, types: &[(Place<'s>, Scalar)], budget: &Budget) -> bool {
    let rules_allow = |node: Shape<'s>, types: &[(Place<'s>, Scalar)]| {
        let rules = node.schema.rules.iter().take_while(|rule| budget.spend(rule.rule.len()));
        let mut trees = rules.filter_map(|rule| syntax::tree(&rule.rule)).filter(|tree| !tree.uses_old_self());
        let mut trial = Trial { assumes_presence: true, ..Trial::new(node, types, budget) };
        !trees.any(|tree| matches!(trial.follow(&tree), Outcome::Bool(false)))
    };
    // The old object passed the same rules when it was new.
    [false, true].into_iter().all(|is_old| {
        let of_object = types.iter().filter(|(place, _)| place.is_old == is_old);
        let types: Vec<_> = of_object.map(|(place, ty)| (Place { is_old: false, ..*place }, *ty)).collect();
        let allows = |(place, ty): &(Place<'s>, Scalar)| {
            let has_type = |value: &serde_json::Value| value.is_string() == (*ty == Scalar::String);
            place.shape.schema.values.as_ref().is_none_or(|values| values.iter().any(has_type))
                && rules_allow(place.shape, &types)
        };
        types.iter().all(allows) && rules_allow(shape, &types)
    })
}

fn problem(failures: &[Failure], source: &str) -> Option<Problem> {
    let first = failures.first()?;
    let text = |span: &Span| excerpt(&source[span.clone()]);
    let value = text(&first.value);
    let (noun, help) = match first.ty {
        Scalar::Int => {
            let converted = |Failure { call, value, .. }: &Failure| {
                let parts = [call.start..value.start, value.clone(), value.end..call.end].map(|span| &source[span]);
                format!("`{}`", excerpt(&format!("{}string({}){}", parts[0], parts[1], parts[2])))
            };
            let calls: IndexSet<_> = failures.iter().filter(|it| it.ty == Scalar::Int).map(converted).take(3).collect();
            let calls = Vec::from_iter(calls).join(" and ");
            ("a number", format!("write {calls}, or test `type({value}) == string` first"))
        }
        Scalar::String => {
            let quantity = format!("compare a quantity as `quantity(string({value}))`");
            ("a string", format!("test `type({value}) == int` first, or {quantity}"))
        }
    };
    let message = format!("the server fails to run the rule, and refuses the object, if `{value}` is {noun}");
    Some(Problem::new(CEL_INT_OR_STRING, &first.call, message).help(Some(help)))
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scalar {
    Int,
    String,
}

impl Scalar {
    fn ty(self) -> Type {
        match self {
            Self::Int => Type::Int,
            Self::String => Type::String,
        }
    }
}

/// A node of the schema, in the new or the old object. All elements of a list or a map are one place.
#[derive(Clone, Copy)]
struct Place<'s> {
    shape: Shape<'s>,
    is_old: bool,
}

impl Place<'_> {
    fn key(&self) -> (*const Schema, bool) {
        (self.shape.schema, self.is_old)
    }
}

impl PartialEq for Place<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Place<'_> {}

impl std::hash::Hash for Place<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// A call that does not take the type of one of its arguments.
#[derive(Clone)]
struct Failure {
    call: Span,
    value: Span,
    ty: Scalar,
    node: *const Schema,
}

/// What is known of an expression's result.
#[derive(Clone)]
enum Outcome<'s> {
    Unknown,
    Bool(bool),
    /// The result is the type of this name.
    Type(&'static str),
    /// The result is a part of the object, or an optional of it.
    At(Place<'s>),
    /// The result depends on an int-or-string, which is used here as only the type that it has.
    Handles(*const Schema),
    Fails(Vec<Failure>),
}

/// One pass over a rule, in which some int-or-strings have a given type.
struct Trial<'s, 't> {
    types: &'t [(Place<'s>, Scalar)],
    /// Those values are set. Otherwise each has its type only if it is set.
    assumes_presence: bool,
    /// The variables in scope, with the innermost last.
    variables: Vec<(String, Outcome<'s>)>,
    /// The int-or-strings that the rule reads.
    seen: IndexSet<Place<'s>>,
    budget: &'t Budget,
}

impl<'s, 't> Trial<'s, 't> {
    fn new(shape: Shape<'s>, types: &'t [(Place<'s>, Scalar)], budget: &'t Budget) -> Self {
        let variable = |(name, is_old): (&str, bool)| (name.to_owned(), Outcome::At(Place { shape, is_old }));
        let variables = [("self", false), ("oldSelf", true)].map(variable).into();
        Self { types, assumes_presence: false, variables, seen: IndexSet::new(), budget }
    }

    fn follow(&mut self, expr: &Expr) -> Outcome<'s> {
        if !self.budget.spend(1) {
            return Outcome::Unknown;
        }
        let outcome = match &expr.kind {
            Kind::Literal(Literal::Bool(truth)) => Outcome::Bool(*truth),
            Kind::TypeName(name) => Outcome::Type(name),
            Kind::Variable(name) => match self.variables.iter().rfind(|(bound, _)| bound == name) {
                Some((_, outcome)) => outcome.clone(),
                None => Type::named(name).map_or(Outcome::Unknown, |ty| Outcome::Type(ty.runtime_name())),
            },
            Kind::Select(operand, field, selection) => match self.follow(operand) {
                Outcome::At(place) => {
                    let value = below(place, |shape| shape.elements().or(shape.field(field)).or(shape.property(field)));
                    if *selection == Selection::Presence { self.presence(&value) } else { value }
                }
                other => combined([other]),
            },
            Kind::Call(call) => self.call(call, &expr.span),
            Kind::Logic { decisive, terms } => logic(*decisive, terms.iter().map(|term| self.follow(term)).collect()),
            Kind::Loop(each) => self.each(each),
            Kind::Literal(_) | Kind::List(_) | Kind::Map(_) => {
                combined(expr.children().into_iter().map(|child| self.follow(child)))
            }
        };
        if let Outcome::At(place) = outcome
            && matches!(place.shape.form(), Form::IntOrString)
        {
            self.seen.insert(place);
        }
        outcome
    }

    /// Returns the node and the type of an int-or-string that has one in this trial.
    fn type_of(&self, outcome: &Outcome<'s>) -> Option<(*const Schema, Scalar)> {
        let Outcome::At(place) = outcome else { return None };
        self.types.iter().find(|(known, _)| known == place).map(|(place, ty)| (place.key().0, *ty))
    }

    fn presence(&self, value: &Outcome<'s>) -> Outcome<'s> {
        if self.assumes_presence && self.type_of(value).is_some() { Outcome::Bool(true) } else { Outcome::Unknown }
    }

    fn call(&mut self, call: &Call, span: &Span) -> Outcome<'s> {
        let args: Vec<_> = call.args.iter().map(|arg| self.follow(arg)).collect();
        match (call.name.as_str(), &args[..]) {
            ("?:", [Outcome::Bool(truth), then, otherwise]) => if *truth { then } else { otherwise }.clone(),
            // The condition sends the values that the author meant to the branch that is made for them.
            (
                "?:",
                [Outcome::Handles(node), Outcome::Fails(failures), other]
                | [Outcome::Handles(node), other, Outcome::Fails(failures)],
            ) if failures.iter().all(|failure| failure.node == *node) => combined([args[0].clone(), other.clone()]),
            _ if args.iter().any(|arg| matches!(arg, Outcome::Fails(_))) => combined(args),
            ("!", [Outcome::Bool(truth)]) => Outcome::Bool(!truth),
            ("dyn" | "value" | "or" | "orValue", [value, ..]) => value.clone(),
            ("hasValue", [value]) => self.presence(value),
            ("[]" | "[?]", [Outcome::At(place), _]) => below(*place, Shape::elements),
            ("type", [value]) => {
                self.type_of(value).map_or(Outcome::Unknown, |(_, ty)| Outcome::Type(ty.ty().runtime_name()))
            }
            ("==" | "!=", [Outcome::Type(left), Outcome::Type(right)]) => {
                Outcome::Bool((left == right) == (call.name == "=="))
            }
            ("in", [Outcome::Type(name), _]) if let Kind::List(items) = &call.args[1].kind => {
                let is_it = |outcome: Outcome<'_>| matches!(outcome, Outcome::Type(listed) if listed == *name);
                Outcome::Bool(items.iter().any(|item| is_it(self.follow(&item.value))))
            }
            ("==" | "!=" | "in", _) => self.comparison(call, &args).unwrap_or_else(|| combined(args)),
            _ => self.overloaded(call, span, &args).unwrap_or_else(|| combined(args)),
        }
    }

    /// Compares an int-or-string with literals. It never equals one of the other type, and that is no error.
    fn comparison(&self, call: &Call, args: &[Outcome<'s>]) -> Option<Outcome<'s>> {
        let (index, (node, ty)) = args.iter().enumerate().find_map(|(index, arg)| Some((index, self.type_of(arg)?)))?;
        let other = call.args.get(1 - index)?;
        let literals = if matches!(other.kind, Kind::List(_)) { other.children() } else { vec![other] };
        let literals: Vec<_> = literals.into_iter().map(Expr::literal).collect::<Option<_>>()?;
        let can_equal = literals.iter().any(|it| matches!(it, Literal::String(_)) == (ty == Scalar::String));
        Some(match ty {
            _ if !can_equal => Outcome::Bool(call.name == "!="),
            // A few words, such as `auto`, can be all the strings that are meant. A few numbers hardly are all.
            Scalar::String => Outcome::Handles(node),
            Scalar::Int => Outcome::Unknown,
        })
    }

    /// Returns the result of a call that depends on the type of an int-or-string.
    fn overloaded(&self, call: &Call, span: &Span, args: &[Outcome<'s>]) -> Option<Outcome<'s>> {
        let types: Vec<_> = args.iter().map(|arg| self.type_of(arg)).collect();
        let takes = |types: &[Option<Scalar>]| {
            let fits = |(ty, parameter): (&Option<Scalar>, &Type)| {
                parameter.is_open() || ty.is_none_or(|ty| *parameter == ty.ty())
            };
            call.overloads.iter().any(|overload| types.iter().zip(&overload.parameters).all(fits))
        };
        let given: Vec<_> = types.iter().map(|known| known.map(|(_, ty)| ty)).collect();
        let mut typed = types.iter().enumerate().filter_map(|(index, known)| Some((index, (*known)?)));
        let takes_other_type = |(index, (_, ty)): &(usize, (_, Scalar))| {
            let mut other = given.clone();
            other[*index] = Some(if *ty == Scalar::Int { Scalar::String } else { Scalar::Int });
            takes(&other)
        };
        if takes(&given) {
            return typed.find(|arg| !takes_other_type(arg)).map(|(_, (node, _))| Outcome::Handles(node));
        }
        let (index, (node, ty)) = typed.clone().find(takes_other_type).or(typed.next())?;
        Some(Outcome::Fails(vec![Failure { call: span.clone(), value: call.args[index].span.clone(), ty, node }]))
    }

    fn each(&mut self, each: &Loop) -> Outcome<'s> {
        let range = self.follow(&each.range);
        let element = match range {
            Outcome::Fails(_) => return range,
            Outcome::At(_) if matches!(each.yields, Yield::Optional | Yield::FlatOptional) => range.clone(),
            // With one variable, a map yields its keys.
            Outcome::At(place) if each.variables.len() == 2 || matches!(place.shape.form(), Form::List(_)) => {
                below(place, Shape::elements)
            }
            _ => Outcome::Unknown,
        };
        let outer = self.variables.len();
        let values = std::iter::once(element).chain([Outcome::Unknown]);
        self.variables.extend(each.variables.iter().rev().cloned().zip(values));
        let filter = each.filter.as_ref().map_or(Outcome::Bool(true), |filter| self.follow(filter));
        let body = self.follow(&each.body);
        self.variables.truncate(outer);
        match (filter, each.yields, body) {
            (Outcome::Bool(false), ..) => Outcome::Unknown,
            (_, Yield::All | Yield::Exists, body) => body,
            // What `filter` lets through are elements of the same place.
            (Outcome::Bool(true) | Outcome::Unknown, Yield::List, Outcome::At(_))
                if each.body.is_variable(&each.variables[0]) && each.variables.len() == 1 =>
            {
                range
            }
            (filter, _, body) => combined([filter, body]),
        }
    }
}

fn below<'s>(place: Place<'s>, step: impl Fn(Shape<'s>) -> Option<Shape<'s>>) -> Outcome<'s> {
    step(place.shape).map_or(Outcome::Unknown, |shape| Outcome::At(Place { shape, ..place }))
}

/// Returns the result of an operation that needs all its operands.
fn combined<'s>(operands: impl IntoIterator<Item = Outcome<'s>>) -> Outcome<'s> {
    let (mut failures, mut otherwise) = (Vec::new(), Outcome::Unknown);
    for operand in operands {
        match operand {
            Outcome::Fails(found) => failures.extend(found),
            Outcome::Handles(_) => otherwise = operand,
            Outcome::Unknown | Outcome::Bool(_) | Outcome::Type(_) | Outcome::At(_) => {}
        }
    }
    if failures.is_empty() { otherwise } else { Outcome::Fails(failures) }
}

/// Returns the result of a chain of `&&` or `||`, in which a term that decides hides the errors of the others.
///
/// In `self == 'auto' || self > 0`, the first term is the author's answer for strings, so the second does not count.
fn logic(decisive: bool, mut terms: Vec<Outcome<'_>>) -> Outcome<'_> {
    if terms.iter().any(|term| matches!(term, Outcome::Bool(truth) if *truth == decisive)) {
        return Outcome::Bool(decisive);
    }
    if terms.iter().all(|term| matches!(term, Outcome::Bool(_))) {
        return Outcome::Bool(!decisive);
    }
    let handled: IndexSet<_> =
        terms.iter().filter_map(|term| if let Outcome::Handles(node) = term { Some(*node) } else { None }).collect();
    for term in &mut terms {
        if let Outcome::Fails(failures) = term {
            failures.retain(|failure| !handled.contains(&failure.node));
        }
    }
    combined(terms)
}
