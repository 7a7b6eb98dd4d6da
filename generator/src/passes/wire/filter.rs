//! `only(..)` and `except(..)`: the variants that one field allows.

use std::collections::{HashMap, HashSet};

use crdsmith_schemas::Schema;
use indexmap::IndexSet;

use super::{Outcome, Wiring, try_all};
use crate::diagnostics::Diagnostic;
use crate::model::declared::{Body, Declarations, ItemId, VariantFilter};
use crate::model::{Enum, GatedRule, ObjectId, Shape, Size, Type, words};

/// More variants than this in one message are counted, not listed.
const LISTED: usize = 50;

impl Wiring<'_> {
    pub(super) fn filter(&mut self, ty: &mut Type, filter: &VariantFilter, place: &str) -> Outcome<()> {
        if let Some(outcome) = self.with_elements(ty, place, |this, element| this.filter(element, filter, place)) {
            return outcome;
        }
        match &mut ty.shape {
            Shape::Enum(set) => {
                let refused = self.filter_choices(set, filter)?;
                if set.open && !refused.is_empty() {
                    let not =
                        Schema { values: Some(refused.into_iter().map(Into::into).collect()), ..Schema::default() };
                    ty.constraints.junctors.push(Schema { not: Some(Box::new(not)), ..Schema::default() });
                }
            }
            Shape::Object(id) if self.known.enums.contains_key(id) => {
                let id = *id;
                return self.filter_object(ty, id, filter, place);
            }
            _ => {
                // The enums of core types are strings with a list of values.
                let Some(values) = &mut ty.constraints.values else {
                    let marker = if filter.keep_listed { "only" } else { "except" };
                    return self.misfit(marker, "enums, also in options, lists and maps", ty, filter.origin);
                };
                let words: Vec<_> = values.iter().map(|value| vec![value.as_str().unwrap_or_default()]).collect();
                let mut kept = self.kept(filter, "this field", &words)?.into_iter();
                values.retain(|_| kept.next() == Some(true));
            }
        }
        ty.constraints.origins.insert("enum", filter.origin);
        self.check_some_value_is_left(ty, filter.origin)
    }

    /// Narrows a set of strings, and returns those that it took out.
    fn filter_choices(&self, set: &mut Enum, filter: &VariantFilter) -> Outcome<Vec<String>> {
        let mut by_value: HashMap<Option<&str>, Vec<&str>> = HashMap::new();
        for (rust, value) in self.known.variant_names.get(&(set.origin, set.name.clone())).into_iter().flatten() {
            by_value.entry(value.as_deref()).or_default().push(rust);
        }
        let rust_names = |value| by_value.get(&value).cloned().unwrap_or_default();
        let mut variants: Vec<_> = set.choices.iter().map(|choice| rust_names(Some(choice.value.as_str()))).collect();
        for (names, choice) in variants.iter_mut().zip(&set.choices).filter(|(names, _)| names.is_empty()) {
            names.push(&choice.value);
        }
        variants.extend(set.open.then(|| rust_names(None)));
        let mut kept = self.kept(filter, &format!("`{}`", set.name), &variants)?.into_iter();
        let refused = set.choices.extract_if(.., |_| kept.next() == Some(false)).map(|choice| choice.value).collect();
        set.open = kept.next() == Some(true);
        Ok(refused)
    }

    /// Converts an enum with data again, without the variants that the filter takes out.
    fn filter_object(&mut self, ty: &mut Type, id: ObjectId, filter: &VariantFilter, place: &str) -> Outcome<()> {
        let (item, allowed) = self.known.enums[&id].clone();
        let names: Vec<_> = allowed.iter().map(|index| vec![variant_name(self.declarations, item, *index)]).collect();
        let kept = self.kept(filter, &format!("`{}`", self.declarations[item].name), &names)?;
        let narrowed: Vec<_> = allowed.iter().zip(kept).filter(|(_, kept)| *kept).map(|(index, _)| *index).collect();
        if narrowed.is_empty() {
            return self.no_value_left(filter.origin);
        }
        let (before, after) = (self.narrowed(item, allowed)?, self.narrowed(item, narrowed)?);
        let [had, has] = [&before, &after]
            .map(|ty| HashSet::<_>::from_iter(ty.constraints.rules.iter().filter_map(GatedRule::identity)));
        ty.constraints
            .rules
            .retain(|rule| rule.identity().is_none_or(|rule| has.contains(&rule) || !had.contains(&rule)));
        ty.shape = match after.shape {
            Shape::Object(id) => Shape::Object(self.copy(id, place)),
            shape => shape,
        };
        self.spend(Size::default())
    }

    /// Its variants can hold filtered enums too, so converting it anew each time would double the work at every level.
    fn narrowed(&mut self, item: ItemId, allowed: Vec<usize>) -> Outcome<Type> {
        let key = (item, allowed);
        if let Some(known) = self.known.narrowed.get(&key) {
            return known.clone();
        }
        let ty = self.enumeration(item, key.1.clone());
        self.known.narrowed.entry(key).or_insert(ty).clone()
    }

    /// For each variant, given by the names that it goes by, whether the filter keeps it.
    fn kept(&self, filter: &VariantFilter, owner: &str, variants: &[Vec<&str>]) -> Outcome<Vec<bool>> {
        let names: IndexSet<&str> = variants.iter().flatten().copied().collect();
        try_all(filter.listed.iter().map(|listed| {
            if names.contains(listed.text.as_str()) {
                return Ok(());
            }
            let choices: Vec<_> = variants.iter().filter_map(|names| names.first()).collect();
            let error = Diagnostic::error("unknown-variant", format!("{owner} has no variant `{}`", listed.text));
            let error = error.at(listed.origin).suggest(&listed.text, names.iter().copied());
            self.fail(error.help(format!("here it has {}", words::listed(&choices, LISTED))))
        }))?;
        let listed: HashSet<&str> = filter.listed.iter().map(|listed| listed.text.as_str()).collect();
        let is_listed = |names: &[&str]| names.iter().any(|name| listed.contains(name));
        Ok(variants.iter().map(|names| is_listed(names) == filter.keep_listed).collect())
    }
}

fn variant_name(declarations: &Declarations, item: ItemId, index: usize) -> &str {
    match &declarations[item].body {
        Body::Enum { variants, .. } => &variants[index].ident,
        Body::Struct(_) => unreachable!("only enums are recorded as enums"),
    }
}
