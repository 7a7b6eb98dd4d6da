//! How the constraints of a type and those of its use combine.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use crdsmith_schemas::{Keyword, ListType, Schema};

use super::{Constraints, GatedRule};

impl Constraints {
    /// Returns the constraints of both. Where both cannot hold, as with a format or a list type, `outer` wins.
    #[must_use]
    pub fn merged(mut self, outer: &Self) -> Self {
        self.tighten_bounds(outer);
        let Self {
            exact,
            values,
            multiple_of,
            patterns,
            format,
            int_or_percent,
            key_rule,
            list_type,
            list_keys,
            map_type,
            immutable,
            rules,
            junctors,
            nullable,
            keeps_null,
            preserve_unknown_fields,
            embedded_resource,
            default,
            title,
            example,
            external_docs,
            deprecations,
            hide_descriptions,
            // `tighten_bounds` has merged these.
            minimum: _,
            maximum: _,
            min_length: _,
            max_length: _,
            min_items: _,
            max_items: _,
            min_properties: _,
            max_properties: _,
            origins: _,
        } = outer;
        self.exact |= exact;
        self.int_or_percent |= int_or_percent;
        self.keeps_null |= keeps_null;
        self.preserve_unknown_fields |= preserve_unknown_fields;
        self.embedded_resource |= embedded_resource;
        self.hide_descriptions |= hide_descriptions;

        override_with(&mut self.format, format);
        override_with(&mut self.key_rule, key_rule);
        override_with(&mut self.map_type, map_type);
        override_with(&mut self.nullable, nullable);
        override_with(&mut self.default, default);
        override_with(&mut self.title, title);
        override_with(&mut self.example, example);
        override_with(&mut self.external_docs, external_docs);
        override_with(&mut self.deprecations.field, &deprecations.field);
        self.deprecations.values.extend(deprecations.values.clone());

        if let Some(values) = values {
            let inner_allows = |value: &&_| self.values.as_ref().is_none_or(|inner| inner.contains(value));
            self.values = Some(values.iter().filter(inner_allows).cloned().collect());
        }
        if let Some(step) = multiple_of
            && let Some(inner) = self.multiple_of.replace(step.clone()).filter(|inner| inner != step)
        {
            let all_of = vec![Schema { multiple_of: Some(inner), ..Schema::default() }];
            self.junctors.push(Schema { all_of, ..Schema::default() });
        }
        for pattern in patterns {
            if !self.patterns.contains(pattern) {
                self.patterns.push(pattern.clone());
            }
        }
        self.junctors.extend_from_slice(junctors);
        self.add_rules(rules);
        tighten(&mut self.immutable, immutable, |new, old| new.when > old.when);
        if list_type.is_some() || !list_keys.is_empty() {
            self.list_type = list_type.or(Some(ListType::Map));
            if self.list_type != Some(ListType::Map) || !list_keys.is_empty() {
                self.list_keys.clone_from(list_keys);
            }
        }
        self
    }

    /// Keeps the tighter of each pair of bounds, and merges the origins, so that a bound keeps its own.
    fn tighten_bounds(&mut self, outer: &Self) {
        let mut origins = outer.origins.clone();
        let mut settle_origin = |keyword: Keyword, inner_stayed: bool, inner: &Self| {
            if inner_stayed && inner.origins.contains_key(keyword.name()) {
                origins.remove(keyword.name());
            }
        };
        let inner_stayed = tighten(&mut self.minimum, &outer.minimum, |new, old| new.is_within(old, Ordering::Greater));
        settle_origin(Keyword::Minimum, inner_stayed, self);
        let inner_stayed = tighten(&mut self.maximum, &outer.maximum, |new, old| new.is_within(old, Ordering::Less));
        settle_origin(Keyword::Maximum, inner_stayed, self);
        for (lower, upper) in Keyword::COUNT_BOUNDS {
            for (keyword, outward) in [(lower, Ordering::Less), (upper, Ordering::Greater)] {
                let Some(bound) = self.count_bound_mut(keyword) else { continue };
                let inner_stayed = tighten(bound, &outer.count_bound(keyword), |new, old| new.cmp(old) != outward);
                settle_origin(keyword, inner_stayed, self);
            }
        }
        self.origins.append(&mut origins);
    }

    /// Adds the rules that are not here yet. One written rule can arrive twice, by two uses of its type.
    fn add_rules<'a>(&mut self, rules: &'a [GatedRule]) {
        if rules.is_empty() {
            return;
        }
        let origins: BTreeSet<_> = rules.iter().map(|gated| gated.rule.origin).collect();
        let same_origin = self.rules.iter().filter(|gated| origins.contains(&gated.rule.origin));
        let mut seen: BTreeSet<_> = same_origin.filter_map(GatedRule::identity).collect();
        let is_new = |gated: &&'a GatedRule| gated.identity().is_none_or(|identity| seen.insert(identity));
        let new: Vec<_> = rules.iter().filter(is_new).cloned().collect();
        self.rules.extend(new);
    }
}

fn override_with<T: Clone>(inner: &mut Option<T>, outer: &Option<T>) {
    if outer.is_some() {
        inner.clone_from(outer);
    }
}

/// Keeps the tighter of two bounds in `old`, and returns whether the old one stayed.
fn tighten<T: Clone>(old: &mut Option<T>, new: &Option<T>, is_tighter: impl Fn(&T, &T) -> bool) -> bool {
    let Some(new) = new.as_ref().filter(|new| old.as_ref().is_none_or(|old| is_tighter(new, old))) else { return true };
    *old = Some(new.clone());
    false
}

#[cfg(test)]
mod tests {
    use crdsmith_schemas::{Origin, Rule};
    use serde_json::json;

    use super::*;
    use crate::model::Bound;

    fn written_in(source: u32) -> Origin {
        Origin::new(source, 0..1)
    }

    #[test]
    fn the_tighter_count_wins_and_keeps_its_origin() {
        let with_count = |keyword: Keyword, count: u64, source| {
            let mut constraints = Constraints::default();
            *constraints.count_bound_mut(keyword).unwrap() = Some(count);
            constraints.origins.insert(keyword.name(), written_in(source));
            constraints
        };
        for (lower, upper) in Keyword::COUNT_BOUNDS {
            for (keyword, tight, loose) in [(lower, 5, 2), (upper, 2, 5)] {
                let (tight_one, loose_one) = (with_count(keyword, tight, 1), with_count(keyword, loose, 2));
                for merged in [tight_one.clone().merged(&loose_one), loose_one.merged(&tight_one)] {
                    let node = merged.into_schema(Origin::default());
                    assert_eq!(json!(node), json!({keyword.name(): tight}));
                    assert_eq!(node.keyword_origin(keyword), written_in(1), "{keyword}");
                }
            }
        }
    }

    #[test]
    fn an_exclusive_bound_is_tighter_than_an_inclusive_one() {
        let minimum =
            |exclusive| Constraints { minimum: Some(Bound { value: 1.into(), exclusive }), ..Constraints::default() };
        assert_eq!(minimum(true).merged(&minimum(false)).minimum, minimum(true).minimum);
        assert_eq!(minimum(false).merged(&minimum(true)).minimum, minimum(true).minimum);
    }

    #[test]
    fn values_intersect_patterns_add_up_and_the_outer_format_wins() {
        let constraints = |values: [&str; 2], pattern: &str, format: &str| Constraints {
            values: Some(values.map(Into::into).into()),
            patterns: vec![pattern.into()],
            format: Some(format.into()),
            ..Constraints::default()
        };
        let merged = constraints(["a", "b"], "^.", "uri").merged(&constraints(["b", "c"], ".$", "email"));
        assert_eq!(
            json!(merged.into_schema(Origin::default())),
            json!({"enum": ["b"], "pattern": "^.", "allOf": [{"pattern": ".$"}], "format": "email"})
        );
    }

    #[test]
    fn two_different_multiples_both_hold() {
        let multiple_of = |step: u8| Constraints { multiple_of: Some(step.into()), ..Constraints::default() };
        let merged = multiple_of(2).merged(&multiple_of(3));
        assert_eq!(json!([merged.multiple_of, merged.junctors]), json!([3, [{"allOf": [{"multipleOf": 2}]}]]));
        assert!(multiple_of(2).merged(&multiple_of(2)).junctors.is_empty());
    }

    #[test]
    fn another_list_type_drops_the_keys() {
        let keyed = Constraints { list_keys: vec!["name".into()], ..Constraints::default() };
        let keys_under =
            |list_type| keyed.clone().merged(&Constraints { list_type, ..Constraints::default() }).list_keys;
        assert_eq!(keys_under(None), ["name"]);
        assert_eq!(keys_under(Some(ListType::Map)), ["name"]);
        assert!(keys_under(Some(ListType::Atomic)).is_empty());
    }

    #[test]
    fn one_written_rule_is_kept_once() {
        let with_rule = |source| {
            let rule = Rule { origin: written_in(source), rule: "self > 0".into(), ..Rule::default() };
            Constraints { rules: vec![GatedRule { rule, gate: None }], ..Constraints::default() }
        };
        assert_eq!(with_rule(1).merged(&with_rule(1)).rules.len(), 1);
        assert_eq!(with_rule(1).merged(&with_rule(2)).rules.len(), 2);
    }
}
