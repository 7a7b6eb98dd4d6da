//! `only(..)` and `except(..)`: picks the variants that one field allows.

use std::collections::{HashMap, HashSet};

use crdsmith_schemas::{Keyword, Origin, Schema};
use indexmap::IndexSet;

use super::constrain::{check_has_values, no_values_error};
use super::fit;
use super::report::{Report, try_all};
use crate::diagnostics::{Code, Diagnostic, Failed};
use crate::model::declared::{Item, VariantFilter};
use crate::model::{Enum, GatedRule, Shape, Type, words};

/// A message lists at most this many variants, and counts the rest.
const MAX_LISTED: usize = 50;

/// Remembers the Rust names of the variants of enums that are strings, since markers use those.
///
/// An [`Enum`] has no id, so the key is its name and where it is declared.
#[derive(Default)]
pub(super) struct VariantNames(HashMap<(Origin, String), IndexSet<VariantName>>);

#[derive(Eq, Hash, PartialEq)]
pub(super) struct VariantName {
    pub rust: String,
    /// `None` for a variant that takes any string.
    pub value: Option<String>,
}

impl VariantNames {
    pub fn add(&mut self, set: &Enum, names: impl IntoIterator<Item = VariantName>) {
        self.0.entry((set.origin, set.name.clone())).or_default().extend(names);
    }

    /// Lists the names of each choice, and last, if the enum is open, those of the variants that take any string.
    fn of_choices<'a>(&'a self, set: &'a Enum) -> Vec<Vec<&'a str>> {
        let mut by_value: HashMap<Option<&str>, Vec<&str>> = HashMap::new();
        for VariantName { rust, value } in self.0.get(&(set.origin, set.name.clone())).into_iter().flatten() {
            by_value.entry(value.as_deref()).or_default().push(rust);
        }
        let values = set.choices.iter().map(|choice| Some(choice.value.as_str())).chain(set.open.then_some(None));
        values.map(|value| by_value.get(&value).cloned().unwrap_or_else(|| Vec::from_iter(value))).collect()
    }
}

/// Filters a type whose values are strings.
pub(super) fn filter_strings(
    report: &Report<'_>,
    names: &VariantNames,
    ty: &mut Type,
    filter: &VariantFilter,
) -> Result<(), Failed> {
    if let Shape::Enum(set) = &mut ty.shape {
        let mut kept = keeps(report, filter, &format!("`{}`", set.name), &names.of_choices(set))?.into_iter();
        let removed = set.choices.extract_if(.., |_| kept.next() == Some(false));
        let removed: Vec<_> = removed.map(|choice| choice.value.into()).collect();
        set.open = kept.next() == Some(true);
        if set.open && !removed.is_empty() {
            let not = Schema { values: Some(removed), ..Schema::default() };
            ty.constraints.junctors.push(Schema { not: Some(Box::new(not)), ..Schema::default() });
        }
    } else if let Some(values) = &mut ty.constraints.values {
        // The enums of core types are strings with a list of values.
        let names: Vec<_> = values.iter().map(|value| vec![value.as_str().unwrap_or_default()]).collect();
        let mut kept = keeps(report, filter, "this field", &names)?.into_iter();
        values.retain(|_| kept.next() == Some(true));
    } else {
        return report.fail(fit::filter_error(if filter.keep_listed { "only" } else { "except" }, ty, filter.origin));
    }
    ty.constraints.origins.insert(Keyword::Enum.name(), filter.origin);
    report.check(check_has_values(ty, filter.origin))
}

/// Filters the indexes of the `allowed` variants of an enum with data.
pub(super) fn kept_variants(
    report: &Report<'_>,
    item: &Item,
    allowed: &[usize],
    filter: &VariantFilter,
) -> Result<Vec<usize>, Failed> {
    let names: Vec<_> = allowed.iter().map(|index| vec![item.variants()[*index].ident.as_str()]).collect();
    let keeps = keeps(report, filter, &format!("`{}`", item.name), &names)?;
    let kept: Vec<_> = allowed.iter().zip(keeps).filter(|(_, is_kept)| *is_kept).map(|(index, _)| *index).collect();
    if kept.is_empty() { report.fail(no_values_error(filter.origin)) } else { Ok(kept) }
}

/// Removes from `ty` the rules that its enum has `before` the filter, and not `after` it.
pub(super) fn drop_rules_of_removed_variants(ty: &mut Type, before: &Type, after: &Type) {
    let [had, has] =
        [before, after].map(|ty| HashSet::<_>::from_iter(ty.constraints.rules.iter().filter_map(GatedRule::identity)));
    ty.constraints.rules.retain(|rule| rule.identity().is_none_or(|rule| has.contains(&rule) || !had.contains(&rule)));
}

/// Returns whether the filter keeps each variant, which is given by all its names.
fn keeps(
    report: &Report<'_>,
    filter: &VariantFilter,
    owner: &str,
    variants: &[Vec<&str>],
) -> Result<Vec<bool>, Failed> {
    let names: IndexSet<&str> = variants.iter().flatten().copied().collect();
    try_all(filter.listed.iter().filter(|listed| !names.contains(listed.text.as_str())).map(|listed| {
        let choices: Vec<_> = variants.iter().filter_map(|names| names.first()).collect();
        let error = Diagnostic::of(Code::UnknownVariant, format!("{owner} has no variant `{}`", listed.text));
        let error = error.at(listed.origin).suggest(&listed.text, names.iter().copied());
        report.fail::<()>(error.help(format!("the variants here are {}", words::listed(&choices, MAX_LISTED))))
    }))?;
    let listed: HashSet<&str> = filter.listed.iter().map(|listed| listed.text.as_str()).collect();
    let is_listed = |names: &[&str]| names.iter().any(|name| listed.contains(name));
    Ok(variants.iter().map(|names| is_listed(names) == filter.keep_listed).collect())
}
