//! Estimates the highest cost of a macro. The constants count the variables and calls in the loop that the server
//! expands the macro to.

use super::calls::pairwise;
use super::{AccessStep, Contents, Estimate, Estimator, SizeRange, sum};
use crate::cel::call_cost::{LIST_COST, MAP_COST};
use crate::cel::syntax::{Loop, Yield};
use crate::cel::types::Generic;
use crate::release::changes::{INNER_SIZES, MACRO_SIZES};

impl<'a> Estimator<'a> {
    pub(super) fn each(&mut self, each: &'a Loop) -> Estimate {
        let range = self.estimate(&each.range);
        let outer = self.variables.len();
        self.bind(each, &range);
        let filter = each.filter.as_ref().map_or(0, |filter| self.estimate(filter).cost);
        let body = self.measure(&each.body);
        self.variables.truncate(outer);

        let (once, each_round) = match each.yields {
            Yield::All => (1, 3),
            Yield::Exists => (1, 4),
            Yield::ExistsOne => (2, 2),
            Yield::List => (LIST_COST + 1, LIST_COST + 2),
            Yield::MapValues => (MAP_COST + 1, 3),
            Yield::MapEntries => (MAP_COST + 1, 2),
            Yield::Sorted => (2 * LIST_COST + 3, LIST_COST + 2),
            Yield::Optional | Yield::FlatOptional => {
                let calls = 2 + u64::from(each.yields == Yield::Optional);
                return Estimate {
                    cost: sum([range.cost, range.cost, body.cost, LIST_COST, calls]),
                    ..Estimate::default()
                };
            }
        };
        let rounds = self.size(&range, &each.range.ty).unwrap_or(SizeRange::UNKNOWN);
        if rounds.max == u64::MAX {
            self.unsized_operand.get_or_insert(&each.range);
        }
        let cost = sum([range.cost, once, rounds.max.saturating_mul(sum([filter, body.cost, each_round]))]);
        let plain = Estimate { cost, ..Estimate::default() };
        if !self.server.has(INNER_SIZES) {
            return Estimate { size: self.server.has(MACRO_SIZES).then_some(rounds), ..plain };
        }
        match each.yields {
            Yield::List => {
                let items = SizeRange::up_to(body.size.unwrap_or(SizeRange::UNKNOWN).max);
                Estimate { size: Some(rounds), contents: Some(Contents::of_list(items)), ..plain }
            }
            Yield::MapValues | Yield::MapEntries => Estimate { size: Some(rounds), ..plain },
            Yield::Sorted => {
                let (sorting, size) = pairwise(rounds.max, &each.body.ty);
                Estimate { cost: sum([cost, sorting]), size, ..plain }
            }
            _ => plain,
        }
    }

    fn bind(&mut self, each: &'a Loop, range: &Estimate) {
        if matches!(each.yields, Yield::Optional | Yield::FlatOptional) {
            return self.variables.push((&each.variables[0], Estimate::default()));
        }
        if !each.range.ty.is(Generic::List) && !each.range.ty.is(Generic::Map) && !self.server.has(INNER_SIZES) {
            return self.variables.extend(each.variables.iter().map(|name| (name.as_str(), Estimate::default())));
        }
        let is_list = range.contents.map_or(each.range.ty.is(Generic::List), |contents| contents.is_list);
        let key =
            (if is_list { AccessStep::Index } else { AccessStep::Key }, range.contents.map(|contents| contents.keys));
        let value = (AccessStep::Element, range.contents.map(|contents| contents.values));
        let roles = if is_list && each.variables.len() == 1 { [value, key] } else { [key, value] };
        for (name, (step, hint)) in each.variables.iter().zip(roles) {
            let path = self.paths.extend(range.path, step);
            self.variables.push((name, Estimate { path, hint, ..Estimate::default() }));
        }
    }
}
