//! Estimates the highest cost of a call, and the largest size of its result.

use super::{AccessStep, Contents, Estimate, Estimator, SizeRange, sum};
use crate::cel::call_cost::{CallCost, LIST_COST, pairwise_factor, pattern_cost, scaled, scan};
use crate::cel::library::Overload;
use crate::cel::syntax::{Call, Expr, Literal};
use crate::cel::types::Type;
use crate::release::changes::{INNER_SIZES, LIBRARY_EQUALITY_COST, URL_AND_TYPE_SIZES};

/// No bound in a schema gives a cost as high as this.
const UNBOUNDED_COST: u64 = u64::MAX / 100;
const MAX_ADDRESS_BYTES: u64 = 16;
/// The server assumes these sizes for a named format and for its pattern.
const FORMAT_SIZE: u64 = 64;
const FORMAT_PATTERN_SIZE: f64 = 128.0;

impl<'a> Estimator<'a> {
    pub(super) fn call(&mut self, expr: &'a Expr, call: &'a Call) -> Estimate {
        let (receiver, rest) = call.args.split_at(call.is_method.into());
        let mut args: Vec<Estimate> = rest.iter().chain(receiver).map(|arg| self.measure(arg)).collect();
        args.rotate_right(receiver.len());

        let (mut result, mut own_cost) = (Estimate::default(), 0);
        for overload in &call.overloads {
            let (cost, size) = self.overload_cost(call, overload, &args);
            own_cost = own_cost.max(cost);
            match overload.cost {
                CallCost::Element => result.path = self.paths.extend(args[0].path, AccessStep::Element),
                CallCost::Dyn => result.contents = args[0].contents,
                CallCost::Choice => result.contents = Contents::either(args[1].contents, args[2].contents),
                CallCost::Append => result.contents = Contents::either(args[0].contents, args[1].contents),
                _ => {}
            }
            result.size = [result.size, size].into_iter().flatten().reduce(SizeRange::either);
            result.size = self.size(&result, &expr.ty);
        }
        if own_cost >= UNBOUNDED_COST {
            let unsized_arg = args.iter().position(|arg| arg.size.is_none_or(|size| size.max >= UNBOUNDED_COST));
            self.unsized_operand.get_or_insert(&call.args[unsized_arg.unwrap_or(0)]);
        }
        result.cost = match call.overloads[0].cost {
            CallCost::Choice => sum([args[0].cost, args[1].cost.max(args[2].cost)]),
            _ => sum(args.iter().map(|arg| arg.cost).chain([own_cost])),
        };
        result
    }

    /// Returns the cost of the call without its arguments, and the size of the result.
    fn overload_cost(&mut self, call: &Call, overload: &Overload, args: &[Estimate]) -> (u64, Option<SizeRange>) {
        let size = |index: usize| args[index].size.unwrap_or(SizeRange::UNKNOWN);
        let max = |index: usize| size(index).max;
        let up_to = |max: u64| Some(SizeRange::up_to(max));
        let literal = |index: usize| match call.args.get(index)?.literal()? {
            Literal::Int(number) => Some(*number),
            _ => None,
        };
        let count = |index: usize| literal(index).map(|number| number.try_into().unwrap_or(0));
        let server = self.server;
        match overload.cost.on(server) {
            CallCost::Unit | CallCost::Since(..) => (1, None),
            CallCost::Element => {
                (1, args[0].contents.filter(|_| server.has(INNER_SIZES)).map(|contents| contents.values))
            }
            CallCost::Dyn => (1, args[0].size.filter(|_| server.has(INNER_SIZES))),
            CallCost::Choice => (0, Some(size(1).either(size(2)))),
            CallCost::Equal
                if let Some(flat) = flat_equality(&call.args, args[1].size)
                    && server.has(LIBRARY_EQUALITY_COST) =>
            {
                (flat, None)
            }
            CallCost::Equal | CallCost::Compare => (scan(max(0).min(max(1))), None),
            CallCost::Concatenate => (scan(size(0).plus(size(1)).max), Some(size(0).plus(size(1)))),
            CallCost::Append => (1, Some(size(0).plus(size(1)))),
            CallCost::Member => (max(1), None),
            CallCost::Match => (pattern_cost(max(0), max(1)), None),
            CallCost::Find => (pattern_cost(max(0), max(1)), up_to(max(0))),
            CallCost::Search => (scan(max(0)).saturating_mul(scan(max(1))), None),
            CallCost::Affix => (scan(max(1)), None),
            CallCost::Scan => (scan(max(0)), None),
            CallCost::ScanTwice => (scaled(max(0), 0.2), None),
            CallCost::Rewrite => (scan(max(0)), Some(size(0))),
            CallCost::Url => (scan(max(0)), server.has(LIBRARY_EQUALITY_COST).then(|| size(0))),
            CallCost::UrlPart(growth) => {
                (1, up_to(max(0).saturating_mul(growth)).filter(|_| server.has(URL_AND_TYPE_SIZES)))
            }
            // The server lets these two overflow.
            CallCost::Encode => (scan(max(0)), Some(SizeRange { max: max(0).wrapping_mul(4), ..size(0) })),
            CallCost::Quote => {
                (scan(max(0)), Some(SizeRange { max: max(0).wrapping_mul(2), ..size(0) }.plus(SizeRange::exactly(2))))
            }
            CallCost::Decode => (scan(max(0)), Some(SizeRange { min: size(0).min / 4, ..size(0) })),
            CallCost::Replace => (scaled(max(0), 0.2), up_to(replaced(max(0), size(1).min, max(2)))),
            CallCost::Split => (scaled(max(0), 0.2), up_to(literal(2).map_or(max(0), i64::cast_unsigned))),
            CallCost::Join => {
                let item = self.item(&call.args[0], &args[0]).map_or(0, |(_, size)| size);
                let separators = if args.len() > 1 { max(1).saturating_mul(max(0).saturating_sub(1)) } else { 0 };
                let joined = sum([max(0).saturating_mul(item), separators]);
                (scan(joined), up_to(joined))
            }
            cost @ (CallCost::Traverse | CallCost::Includes) => match self.item(&call.args[0], &args[0]) {
                Some((Type::String | Type::Bytes, item)) => (max(0).saturating_mul(1 + scan(item)), None),
                Some(_) => (max(0), None),
                None if cost == CallCost::Includes => (max(0), None),
                None => (scan(max(0)), None),
            },
            CallCost::Sets(passes) => (sum([scaled(max(0).saturating_mul(max(1)), passes as f64), 1]), None),
            CallCost::Contain { network } => {
                let parsing = if overload.parameters[1] == Type::String { scan(max(1)) } else { 0 };
                (scan(2 * MAX_ADDRESS_BYTES) + parsing + if network { scan(MAX_ADDRESS_BYTES) + 1 } else { 0 }, None)
            }
            CallCost::Validate => (scaled(scan(max(1)), FORMAT_PATTERN_SIZE * 0.25), None),
            CallCost::Slice => new_list(count(2).unwrap_or(max(0)).wrapping_sub(count(1).unwrap_or(0)), 1.0),
            CallCost::Range => new_list(count(0).unwrap_or(u64::MAX), 1.0),
            CallCost::Reverse => new_list(max(0), 1.0),
            CallCost::Flatten => {
                new_list(max(0), if args.len() > 1 { count(1).unwrap_or(u64::MAX) as f64 } else { 1.0 })
            }
            CallCost::Distinct => pairwise(max(0), &Type::Dyn),
            CallCost::Sort => pairwise(max(0), overload.result.first_parameter().unwrap_or(&Type::Dyn)),
        }
    }

    /// Returns the type and the largest size of a list's items. The size comes from the schema, so for a literal it is
    /// unknown.
    fn item<'t>(&mut self, list: &'t Expr, estimate: &Estimate) -> Option<(&'t Type, u64)> {
        let size = self.size_at(estimate.path, Some(AccessStep::Element)).unwrap_or(SizeRange::UNKNOWN);
        Some((list.ty.first_parameter()?, size.max))
    }
}

fn flat_equality(args: &[Expr], right_size: Option<SizeRange>) -> Option<u64> {
    match Some(&args[0].ty).filter(|ty| **ty == args[1].ty)? {
        Type::Ip | Type::Cidr | Type::Quantity | Type::Semver => Some(1),
        Type::Format => Some(scan(FORMAT_SIZE)),
        Type::Url => Some(scan(right_size.map_or(1, |size| size.max))),
        _ => None,
    }
}

/// Returns the largest size that `replace` can give a string.
fn replaced(text: u64, shortest_old: u64, longest_new: u64) -> u64 {
    match shortest_old {
        0 => sum([sum([text, 1]).saturating_mul(longest_new), text]),
        _ if longest_new <= shortest_old => text,
        _ => text.div_ceil(shortest_old).saturating_mul(longest_new),
    }
}

fn new_list(length: u64, cost_of_item: f64) -> (u64, Option<SizeRange>) {
    (sum([scaled(length, cost_of_item), 1, LIST_COST]), Some(SizeRange::up_to(length)))
}

/// Estimates a call that compares every pair of items. The server also uses the number of pairs as the result's length.
pub(super) fn pairwise(length: u64, item: &Type) -> (u64, Option<SizeRange>) {
    new_list(length.saturating_mul(length), pairwise_factor(matches!(item, Type::String | Type::Bytes)))
}
