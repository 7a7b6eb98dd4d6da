//! The server's estimate of the most that an expression can cost.

mod advice;
mod calls;
mod loops;
mod paths;

pub(super) use advice::advise;
use paths::{AccessPath, AccessPaths, AccessStep, AccessedValue};

use super::call_cost::{LIST_COST, MAP_COST};
use super::shape::{Form, Shape};
use super::syntax::{Expr, Kind, Literal, Selection};
use super::types::{Generic, Type};
use crate::MAX_REQUEST_BYTES;
use crate::budget::Budget;
use crate::release::{Server, changes};

/// The server's limit on the estimate for one expression, times the number of values that it runs on.
pub(super) const MAX_RULE_COST: u64 = 10_000_000;
/// The server's limit on the sum of the estimates in one version's schema.
pub(super) const MAX_SCHEMA_COST: u64 = 100_000_000;

/// A node of the schema, and its path.
#[derive(Clone)]
pub(super) struct LocatedShape<'s> {
    pub shape: Shape<'s>,
    pub path: String,
}

/// An expression whose cost is wanted, with its position in the schema.
#[derive(Clone, Copy)]
pub(super) struct CostQuery<'a> {
    pub expr: &'a Expr,
    pub node: &'a LocatedShape<'a>,
    /// The lists and maps around the node. The expression runs once for each of their elements.
    pub enclosing: &'a [LocatedShape<'a>],
    pub server: &'a Server,
    pub budget: &'a Budget,
}

/// Bounds that override those of the schema.
type Assumed<'a> = &'a [(Shape<'a>, u64)];

impl<'a> CostQuery<'a> {
    pub fn cost(self) -> u64 {
        self.cost_assuming(&[])
    }

    fn cost_assuming(self, assumed: Assumed<'a>) -> u64 {
        Estimator::new(self, assumed).estimate(self.expr).cost.saturating_mul(self.repeats(assumed))
    }

    /// If any enclosing bound is missing, the server ignores them all and asks how many values fit in a request.
    fn repeats(self, assumed: Assumed<'a>) -> u64 {
        let mut bounds = self.enclosing.iter().map(|outer| bound_of(outer.shape, assumed));
        let product = bounds.try_fold(1, |product: u64, bound| Some(product.saturating_mul(bound?)));
        product.unwrap_or_else(|| MAX_REQUEST_BYTES as u64 / (self.node.shape.min_json_bytes(self.budget) + 1))
    }
}

fn bound_of(shape: Shape<'_>, assumed: Assumed<'_>) -> Option<u64> {
    assumed.iter().find(|(other, _)| other.is(shape)).map(|(_, bound)| *bound).or_else(|| shape.bound()?.1)
}

/// The range of a value's length.
#[derive(Clone, Copy)]
struct SizeRange {
    min: u64,
    max: u64,
}

impl SizeRange {
    const UNKNOWN: Self = Self::up_to(u64::MAX);

    const fn up_to(max: u64) -> Self {
        Self { min: 0, max }
    }

    fn exactly(size: usize) -> Self {
        Self { min: size as u64, max: size as u64 }
    }

    fn either(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn plus(self, other: Self) -> Self {
        Self { min: self.min.saturating_add(other.min), max: self.max.saturating_add(other.max) }
    }
}

/// The sizes inside a list or a map that the expression itself builds.
#[derive(Clone, Copy)]
struct Contents {
    is_list: bool,
    keys: SizeRange,
    values: SizeRange,
}

impl Contents {
    fn of_list(values: SizeRange) -> Self {
        Self { is_list: true, keys: SizeRange::exactly(1), values }
    }

    fn either(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        let (first, second) = first.zip(second)?;
        Some(Self { keys: first.keys.either(second.keys), values: first.values.either(second.values), ..first })
    }
}

#[derive(Clone, Copy, Default)]
struct Estimate {
    cost: u64,
    /// The size, if it is certain. Otherwise the path, the type and `hint` are tried in turn.
    size: Option<SizeRange>,
    path: AccessPath,
    hint: Option<SizeRange>,
    contents: Option<Contents>,
}

struct Estimator<'a> {
    root: &'a LocatedShape<'a>,
    server: &'a Server,
    budget: &'a Budget,
    assumed: Assumed<'a>,
    paths: AccessPaths<'a>,
    /// The variables in scope, with the innermost last.
    variables: Vec<(&'a str, Estimate)>,
    /// The first nodes whose sizes the estimate used.
    consulted: Vec<LocatedShape<'a>>,
    /// The first operand whose unknown size made a cost unbounded.
    unsized_operand: Option<&'a Expr>,
}

impl<'a> Estimator<'a> {
    fn new(query: CostQuery<'a>, assumed: Assumed<'a>) -> Self {
        Self {
            root: query.node,
            server: query.server,
            budget: query.budget,
            assumed,
            paths: AccessPaths::default(),
            variables: Vec::new(),
            consulted: Vec::new(),
            unsized_operand: None,
        }
    }

    fn estimate(&mut self, expr: &'a Expr) -> Estimate {
        match &expr.kind {
            _ if !self.budget.spend(20) => Estimate::default(),
            Kind::Literal(literal) => Estimate { size: Some(literal_size(literal)), ..Estimate::default() },
            Kind::Variable(name) => self.variable(name),
            Kind::TypeName(name) => self.variable(name),
            Kind::Select(operand, field, selection) => self.select(operand, field, *selection),
            Kind::Call(call) => self.call(expr, call),
            Kind::Logic { terms, .. } => Estimate { cost: self.measure_all(terms).0, ..Estimate::default() },
            Kind::List(items) => {
                let (cost, values) = self.measure_all(items.iter().map(|item| &item.value));
                built(sum([cost, LIST_COST]), items.len(), Contents::of_list(values))
            }
            Kind::Map(entries) => {
                let (key_cost, keys) = self.measure_all(entries.iter().map(|(key, _)| key));
                let (value_cost, values) = self.measure_all(entries.iter().map(|(_, entry)| &entry.value));
                built(sum([key_cost, value_cost, MAP_COST]), entries.len(), Contents { is_list: false, keys, values })
            }
            Kind::Loop(each) => self.each(each),
        }
    }

    /// Estimates `expr`, and resolves its size as far as possible.
    fn measure(&mut self, expr: &'a Expr) -> Estimate {
        let estimate = self.estimate(expr);
        Estimate { size: self.size(&estimate, &expr.ty), ..estimate }
    }

    /// Returns the summed cost and the range of sizes.
    fn measure_all(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> (u64, SizeRange) {
        let measured = exprs.into_iter().map(|expr| self.measure(expr));
        let each = measured.map(|estimate| (estimate.cost, estimate.size.unwrap_or(SizeRange::UNKNOWN)));
        each.reduce(|left, right| (sum([left.0, right.0]), left.1.either(right.1)))
            .unwrap_or((0, SizeRange::exactly(0)))
    }

    fn size(&mut self, estimate: &Estimate, ty: &Type) -> Option<SizeRange> {
        let server = self.server;
        let known = estimate.size.or_else(|| self.size_at(estimate.path, None));
        known
            .or_else(|| is_scalar(ty, server).then(|| SizeRange::exactly(1)))
            .or_else(|| estimate.hint.filter(|_| server.has(changes::INNER_SIZES)))
    }

    fn size_at(&mut self, path: AccessPath, more: Option<AccessStep<'a>>) -> Option<SizeRange> {
        let AccessedValue::Node(shape, trail) = self.paths.resolve(path, more, self.root.shape)? else {
            return Some(SizeRange::exactly(0));
        };
        if let Some(length) = shape.name_length().filter(|_| self.server.has(changes::NAME_LENGTH)) {
            return Some(SizeRange::up_to(shape.max_size(Some(length), self.budget)));
        }
        if matches!(shape.form(), Form::IntOrString) && !self.server.has(changes::INT_OR_STRING_LENGTH) {
            return Some(SizeRange::up_to(shape.max_size(None, self.budget)));
        }
        let has_room = self.consulted.len() < advice::MAX_CANDIDATES;
        if has_room && shape.bound().is_some() && !self.consulted.iter().any(|known| known.shape.is(shape)) {
            let path = format!("{}{trail}", self.root.path).trim_start_matches('.').to_owned();
            self.consulted.push(LocatedShape { shape, path });
        }
        Some(SizeRange::up_to(shape.max_size(bound_of(shape, self.assumed), self.budget)))
    }

    fn variable(&mut self, name: &'a str) -> Estimate {
        match self.variables.iter().rev().find(|(bound, _)| *bound == name) {
            Some((_, known)) => Estimate { cost: 1, ..*known },
            None => Estimate {
                cost: 1,
                path: self.paths.extend(AccessPath::default(), AccessStep::Field(name)),
                ..Estimate::default()
            },
        }
    }

    fn select(&mut self, operand: &'a Expr, field: &'a str, selection: Selection) -> Estimate {
        let owner = self.estimate(operand);
        let (own_cost, path) = match selection {
            Selection::Presence => (0, AccessPath::default()),
            Selection::Optional => (1, AccessPath::default()),
            Selection::Value => {
                let has_fields = matches!(operand.ty, Type::Object(_) | Type::Generic(Generic::Map, _));
                (has_fields.into(), self.paths.extend(owner.path, AccessStep::Field(field)))
            }
        };
        Estimate { cost: sum([owner.cost, own_cost]), path, ..Estimate::default() }
    }
}

/// Returns whether every value of a type has the size 1.
fn is_scalar(ty: &Type, server: &Server) -> bool {
    match ty {
        Type::Bool | Type::Int | Type::Uint | Type::Double | Type::Duration | Type::Timestamp => true,
        Type::Generic(Generic::Type, _) => server.has(changes::URL_AND_TYPE_SIZES),
        _ => ty.inside_optional().is_some_and(|inside| is_scalar(inside, server)) && server.has(changes::INNER_SIZES),
    }
}

fn built(cost: u64, length: usize, contents: Contents) -> Estimate {
    Estimate { cost, size: Some(SizeRange::exactly(length)), contents: Some(contents), ..Estimate::default() }
}

fn literal_size(literal: &Literal) -> SizeRange {
    SizeRange::exactly(match literal {
        Literal::String(text) => text.chars().count(),
        Literal::Bytes(bytes) => bytes.len(),
        _ => 1,
    })
}

pub(super) fn sum(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}
