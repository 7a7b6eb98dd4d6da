//! Changes to the constraints on one value: enums, bounds, patterns and formats.

use std::cell::LazyCell;
use std::cmp::Ordering;
use std::collections::{BTreeSet, HashSet};

use crdsmith_schemas::go_regex::GoRegex;
use crdsmith_schemas::{JsonType, Keyword, Schema, truncate};
use serde_json::{Number, Value};

use super::schemas::NodeComparison;
use super::values::allowed_values;
use crate::model::change_rule::Rule;
use crate::model::words::listed;
use crate::model::{Bound, Scalar};

/// A message lists this many values, and counts the rest.
const MAX_LISTED_VALUES: usize = 50;

impl NodeComparison<'_> {
    pub fn values(&mut self) {
        match (allowed_values(self.old), allowed_values(self.new)) {
            (None, None) => {}
            (None, Some(new)) => {
                self.report(
                    Rule::EnumAdded,
                    Keyword::Enum,
                    &format!("now allows only {}", listed(&new, MAX_LISTED_VALUES)),
                );
            }
            (Some(_), None) => {
                self.report(Rule::EnumValueAdded, Keyword::Enum, "is no longer limited to a list of values");
            }
            (Some(old), Some(new)) => {
                for (rule, verb, values, others) in
                    [(Rule::EnumValueRemoved, "no longer", &old, &new), (Rule::EnumValueAdded, "now also", &new, &old)]
                {
                    let others: HashSet<_> = others.iter().collect();
                    let differing: Vec<&Value> = values.iter().filter(|value| !others.contains(value)).collect();
                    if !differing.is_empty() {
                        self.report(
                            rule,
                            Keyword::Enum,
                            &format!("{verb} allows {}", listed(&differing, MAX_LISTED_VALUES)),
                        );
                    }
                }
            }
        }
    }

    pub fn limits(&mut self) {
        self.bounds();
        self.counts();
        self.multiple_of();
        self.patterns();
        self.format();
    }

    fn report_tightened(&mut self, keyword: Keyword, from: Option<String>, to: &str) {
        if self.new.ty.is_some_and(|ty| !keyword.fits(ty)) && self.new.format.is_none() {
            return;
        }
        let predicate = match from {
            Some(from) => format!("changed its `{keyword}` from {from} to {to}"),
            None => format!("now has a `{keyword}` of {to}"),
        };
        self.report(Rule::BoundTightened, keyword, &predicate);
    }

    /// Returns whether the old schema lists its values, and all of them pass `test`.
    fn all_old_values(&self, test: impl Fn(&Value) -> bool) -> bool {
        allowed_values(self.old).is_some_and(|values| values.iter().all(test))
    }

    fn bounds(&mut self) {
        let shown = |bound: Bound| format!("{}{}", bound.value, if bound.exclusive { " (exclusive)" } else { "" });
        for (keyword, end) in [(Keyword::Minimum, RangeEnd::Low), (Keyword::Maximum, RangeEnd::High)] {
            if let Some(new) = end.declared(self.new)
                && !end.allows_only_within(self.old, &new)
            {
                self.report_tightened(keyword, end.declared(self.old).map(shown), &shown(new));
            }
        }
    }

    fn counts(&mut self) {
        let bounds = Keyword::COUNT_BOUNDS.into_iter().flat_map(|(min, max)| [(min, true), (max, false)]);
        for (keyword, is_minimum) in bounds {
            let (from, Some(to)) = (self.old.count_bound(keyword), self.new.count_bound(keyword)) else { continue };
            let fits = |size: i64| if is_minimum { size >= to } else { size <= to };
            let extreme = match keyword {
                Keyword::MinProperties => from.max(Some(BTreeSet::from_iter(&self.old.required).len() as i64)),
                Keyword::MaxProperties => self.most_properties(),
                _ => from,
            };
            let is_kept = fits(extreme.unwrap_or(if is_minimum { 0 } else { i64::MAX }))
                || self.all_old_values(|value| value.as_str().is_some_and(|text| fits(text.chars().count() as i64)));
            if !is_kept {
                self.report_tightened(keyword, from.map(|from| from.to_string()), &to.to_string());
            }
        }
    }

    /// Returns how many fields an object of the old schema can have, if there is a limit.
    pub fn most_properties(&self) -> Option<i64> {
        let old = self.old;
        let has_unlisted = old.preserve_unknown_fields
            || old.additional_properties.is_some()
            || old.embedded_resource
            || self.location.path.is_empty();
        old.max_properties.into_iter().chain((!has_unlisted).then_some(old.properties.len() as i64)).min()
    }

    fn multiple_of(&mut self) {
        let Some(to) = &self.new.multiple_of else { return };
        let [from, step] = [self.old.multiple_of.as_ref(), Some(to)].map(|step| step.and_then(Number::as_f64));
        // The server truncates the step to check an integer, and refuses every integer if that leaves 0.
        let [old_whole, new_whole] = [from, step].map(|step| step.map_or(1, truncate));
        let keeps_integers = old_whole <= 0 || (new_whole > 0 && old_whole % new_whole == 0);
        let ratio = from.zip(step).map(|(from, to)| from / to);
        let keeps_floats = self.old.ty == Some(JsonType::Integer)
            || self.old.int_or_string
            || ratio.is_some_and(|ratio| ratio.round() != 0.0 && (ratio - ratio.round()).abs() <= 1e-9);
        if !(keeps_integers && keeps_floats) {
            self.report_tightened(
                Keyword::MultipleOf,
                self.old.multiple_of.as_ref().map(Number::to_string),
                &to.to_string(),
            );
        }
    }

    fn patterns(&mut self) {
        let (old, new) = (patterns(self.old), patterns(self.new));
        for pattern in new.iter().filter(|pattern| !old.contains(pattern)) {
            let regex = LazyCell::new(|| GoRegex::new(pattern));
            let matches = |value: &Value| {
                value.as_str().is_none_or(|text| regex.as_ref().is_ok_and(|regex| regex.is_match(text)))
            };
            if !self.all_old_values(matches) {
                let predicate = match (old.iter().find(|pattern| !new.contains(pattern)), pattern_noun(pattern)) {
                    (Some(replaced), _) => format!("changed its pattern from `{replaced}` to `{pattern}`"),
                    (None, Some(meaning)) => format!("must now match the pattern of {meaning}"),
                    (None, None) => format!("must now match `{pattern}`"),
                };
                self.report(Rule::PatternChanged, Keyword::Pattern, &predicate);
            }
        }
    }

    fn format(&mut self) {
        let name = |node: &Schema| node.format.as_ref().map(|format| format.replace('-', ""));
        let Some(to) = name(self.new).filter(|to| name(self.old).as_ref() != Some(to)) else { return };
        let is_kept = match to.as_str() {
            // No stored number is wider, and the last two check nothing.
            "int64" | "double" | "password" | "intorstring" => true,
            _ => [RangeEnd::Low, RangeEnd::High]
                .iter()
                .all(|end| end.of_format(&to).is_some_and(|bound| end.allows_only_within(self.old, &bound))),
        };
        if !is_kept {
            let to = self.new.format.as_deref().unwrap_or_default();
            let predicate = match &self.old.format {
                Some(from) => format!("changed its format from `{from}` to `{to}`"),
                None => format!("must now have the format `{to}`"),
            };
            self.report(Rule::FormatChanged, Keyword::Format, &predicate);
        }
    }
}

pub(super) fn patterns(node: &Schema) -> Vec<&str> {
    [node].into_iter().chain(&node.all_of).filter_map(|node| node.pattern.as_deref()).collect()
}

/// Names what a pattern stands for, if it is one of the long ones that a Rust type implies.
pub(super) fn pattern_noun(pattern: &str) -> Option<&'static str> {
    let meanings = [
        (Scalar::Quantity, "a quantity"),
        (Scalar::Timestamp, "a time"),
        (Scalar::LocalDateTime, "a time without a zone"),
        (Scalar::TimeOfDay, "a time of day"),
        (Scalar::Url, "a URL"),
        (Scalar::Duration, "a duration"),
        (Scalar::Uuid, "a UUID"),
        (Scalar::Ip, "an IP address"),
        (Scalar::Ipv4, "an IPv4 address"),
        (Scalar::Ipv6, "an IPv6 address"),
        (Scalar::SocketAddress, "an IP address with a port"),
        (Scalar::Bytes, "base64"),
    ];
    meanings.into_iter().find(|(scalar, _)| scalar.implied().patterns == [pattern]).map(|(_, meaning)| meaning)
}

/// One end of a range of numbers.
#[derive(Clone, Copy)]
enum RangeEnd {
    Low,
    High,
}

impl RangeEnd {
    fn declared(self, node: &Schema) -> Option<Bound> {
        let (value, exclusive) = match self {
            Self::Low => (&node.minimum, node.exclusive_minimum),
            Self::High => (&node.maximum, node.exclusive_maximum),
        };
        Some(Bound { value: value.clone()?, exclusive })
    }

    /// Returns the bound of an integer format. A number outside it could be stored, but no client could decode it.
    fn of_format(self, format: &str) -> Option<Bound> {
        let (is_signed, width) = format.strip_prefix('u').map_or((true, format), |width| (false, width));
        let bits = match width.strip_prefix("int")? {
            "" => 64,
            bits => bits.parse::<u32>().ok().filter(|bits| (1..=128).contains(bits))?,
        };
        let high = i64::MAX >> 63u32.saturating_sub(bits - u32::from(is_signed));
        Some(Bound::inclusive(match self {
            Self::Low if is_signed => -high - 1,
            Self::Low => 0,
            Self::High => high,
        }))
    }

    /// Returns the inclusive bound that the server holds an integer to. It truncates, so "less than 1.5" is "at most 0".
    fn on_integers(self, bound: &Bound) -> i128 {
        let step = match self {
            Self::Low => 1,
            Self::High => -1,
        };
        i128::from(truncate(bound.value.as_f64().unwrap_or_default())) + step * i128::from(bound.exclusive)
    }

    /// Returns whether every number that `node` allows is within `bound`.
    fn allows_only_within(self, node: &Schema, bound: &Bound) -> bool {
        let inward = match self {
            Self::Low => Ordering::Greater,
            Self::High => Ordering::Less,
        };
        let is_whole = node.ty == Some(JsonType::Integer) || node.int_or_string;
        let holds_integer = |integer: i128| integer.cmp(&self.on_integers(bound)) != inward.reverse();
        let holds_number = |number: &Number| match number.as_i64() {
            Some(integer) => holds_integer(integer.into()),
            None => Bound::inclusive(number.clone()).is_within(bound, inward),
        };
        let holds_range =
            |own: Bound| holds_integer(self.on_integers(&own)) && (is_whole || own.is_within(bound, inward));
        self.declared(node).is_some_and(holds_range)
            || node
                .format
                .as_ref()
                .and_then(|format| self.of_format(format))
                .is_some_and(|own| holds_number(&own.value))
            || allowed_values(node).is_some_and(|values| values.iter().filter_map(Value::as_number).all(holds_number))
    }
}
