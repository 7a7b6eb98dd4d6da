//! Decides whether the types that two variants have can share one schema.

use std::mem::discriminant;

use crdsmith_schemas::Schema;

use crate::model::{Constraints, Shape, Type};

/// Returns whether two types allow the same values, null aside.
pub(super) fn same_values(one: &Type, other: &Type) -> bool {
    let same_shape = match (&one.shape, &other.shape) {
        (Shape::Object(one), Shape::Object(other)) => one == other,
        (Shape::List(one), Shape::List(other)) | (Shape::Map(one), Shape::Map(other)) => {
            one.optional == other.optional && same_values(one, other)
        }
        (one, other) => discriminant(one) == discriminant(other),
    };
    let (junctors, other_junctors) = (one.junctors(), other.junctors());
    same_shape
        && validation_keywords(one).same_as(&validation_keywords(other))
        && junctors.len() == other_junctors.len()
        && junctors.iter().zip(&other_junctors).all(|(one, other)| one.same_as(other))
        && same_added_rules(&one.constraints, &other.constraints)
}

/// Returns the keywords of a type, without those that only document it.
pub(super) fn validation_keywords(ty: &Type) -> Schema {
    Schema { title: None, example: None, external_docs: None, ..ty.keywords() }
}

/// Compares the constraints for which lowering adds rules.
fn same_added_rules(one: &Constraints, other: &Constraints) -> bool {
    let Constraints {
        immutable,
        key_rule,
        // The caller compares these as keywords.
        exact: _,
        values: _,
        default: _,
        minimum: _,
        maximum: _,
        multiple_of: _,
        min_length: _,
        max_length: _,
        patterns: _,
        format: _,
        min_items: _,
        max_items: _,
        min_properties: _,
        max_properties: _,
        int_or_percent: _,
        list_type: _,
        list_keys: _,
        map_type: _,
        rules: _,
        junctors: _,
        preserve_unknown_fields: _,
        embedded_resource: _,
        // These are about null, or do not constrain.
        nullable: _,
        keeps_null: _,
        title: _,
        example: _,
        external_docs: _,
        deprecations: _,
        hide_descriptions: _,
        origins: _,
    } = one;
    immutable.map(|immutable| immutable.when) == other.immutable.map(|immutable| immutable.when)
        && key_rule.as_ref().map(|rule| &rule.rule) == other.key_rule.as_ref().map(|rule| &rule.rule)
}

#[cfg(test)]
mod tests {
    use crdsmith_schemas::Origin;

    use super::*;
    use crate::model::{Immutability, Immutable, Scalar};

    #[test]
    fn constraints_count_at_any_depth_and_documentation_does_not() {
        let list = |source, change: fn(&mut Constraints)| {
            let mut item = Type::new(Shape::Scalar(Scalar::String), Origin::new(source, 0..1));
            change(&mut item.constraints);
            Type::new(Shape::List(Box::new(item)), Origin::new(source, 2..3))
        };
        let same_after = |change| same_values(&list(1, |_| ()), &list(2, change));
        assert!(same_after(|constraints| constraints.title = Some("Name".into())));
        assert!(!same_after(|constraints| constraints.max_length = Some(1)));
        assert!(!same_after(|constraints| constraints.junctors.push(Schema::default())));
        assert!(!same_after(|constraints| {
            constraints.immutable =
                Some(Immutable { when: Immutability::Always, stated: false, origin: Origin::default() });
        }));
    }
}
