//! The Go expressions that describe fields, types and unions to `tfconv`.

use std::collections::BTreeSet;

use crdsmith_schemas::ListType;

use super::catalog::{Attribute, Catalog, GoModel, Mode};
use super::hcl::Expression;
use super::{go, layout};
use crate::model::{
    Bound, Case, Constraints, Count, Immutability, ObjectId, PERCENT_PATTERN, Scalar, Shape, TerraformOptions, Type,
    UnionKind,
};

/// Item types of map lists whose order matters: it decides which variable can refer to which, and what starts first.
const ORDERED_ITEMS: [&str; 2] = ["io.k8s.api.core.v1.EnvVar", "io.k8s.api.core.v1.Container"];

/// Writes the descriptors of one Go package.
pub struct Descriptors<'a> {
    catalog: &'a Catalog,
    package: &'a str,
    /// The other packages that the descriptors refer to.
    pub imports: BTreeSet<&'a str>,
}

impl<'a> Descriptors<'a> {
    pub fn new(catalog: &'a Catalog, package: &'a str) -> Self {
        Self { catalog, package, imports: BTreeSet::new() }
    }

    /// Returns the Go expression that names `model`, and records its package as an import.
    pub fn reference(&mut self, model: &'a GoModel) -> String {
        if model.package == self.package {
            return model.name.clone();
        }
        self.imports.insert(&model.package);
        format!("{}.{}", layout::package_name(&model.package), model.name)
    }

    pub fn field(&mut self, attribute: &Attribute) -> String {
        let (property, description) = (&attribute.property, self.description(attribute));
        let TerraformOptions {
            sensitive,
            // The catalog has turned these into the attribute's name and mode.
            name: _,
            computed: _,
            // `prepare` has replaced the type of a JSON property, and a skipped property has no attribute.
            json: _,
            skip: _,
            origin: _,
        } = property.terraform;
        let parts = [
            Some(format!("Name: {}", go::string(&attribute.name))),
            Some(if attribute.is_rest { "Rest: true".into() } else { format!("Wire: {}", go::string(&property.name)) }),
            Some(format!("Type: {}", self.ty(&property.ty))),
            (attribute.mode != Mode::Optional).then(|| format!("Mode: tfconv.{:?}", attribute.mode)),
            attribute.default().map(|default| format!("Default: {}", go::string(&default.to_string()))),
            sensitive.then(|| "Sensitive: true".to_owned()),
            (property.ty.constraints.deprecations.field.as_ref()).map(|it| format!("Deprecation: {}", go::string(it))),
            (!description.is_empty()).then(|| format!("Description: {}", go::string(&description))),
        ];
        go::braced(parts)
    }

    /// Returns the description that editors show. The registry's pages have more detail.
    fn description(&self, attribute: &Attribute) -> String {
        let property = &attribute.property;
        let literal = |value| format!("`{}`", Expression::of(self.catalog, &property.ty, value).on_one_line());
        let allowed = property.ty.allowed_values().unwrap_or_default();
        let allowed: Vec<String> = allowed.iter().filter(|value| !value.is_null()).map(literal).collect();
        let parts = [
            Some(self.catalog.docs(property).trim().to_owned()).filter(|docs| !docs.is_empty()),
            (!allowed.is_empty()).then(|| format!("One of {}.", allowed.join(", "))),
            (attribute.default().filter(|_| !property.terraform.sensitive))
                .map(|default| format!("Defaults to {}.", literal(default))),
            property.gate.as_ref().map(|gate| format!("Needs the feature gate `{}`.", gate.name)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
    }

    fn ty(&mut self, ty: &Type) -> String {
        let mut constraints = ty.all_constraints();
        let constructor = match &ty.shape {
            Shape::Scalar(scalar) => format!("{}()", scalar_constructor(*scalar, &mut constraints)),
            Shape::Enum(_) => "String()".to_owned(),
            Shape::List(item) => format!("List({})", self.ty(item)),
            Shape::Map(value) => format!("Map({})", self.ty(value)),
            Shape::Object(id) => {
                constraints.min_properties.take_if(|_| self.gains_keys_on_server(*id));
                format!("Nested({})", self.reference(&self.catalog.models[id]))
            }
            Shape::AnyValue => "JSON()".to_owned(),
            Shape::AnyObject => "JSONObject()".to_owned(),
        };
        let mut calls = vec!["tfconv".to_owned(), constructor];
        calls.extend(self.constraint_calls(ty, &constraints));
        calls.join(".")
    }

    /// Returns the method calls that make the provider enforce `constraints` when it plans.
    fn constraint_calls(&self, ty: &Type, constraints: &Constraints) -> impl Iterator<Item = String> {
        let Constraints {
            minimum,
            maximum,
            multiple_of,
            min_length,
            max_length,
            patterns,
            min_items,
            max_items,
            min_properties,
            max_properties,
            int_or_percent,
            list_type,
            list_keys,
            immutable,
            // `one_of` reads these from the type, since an enum lists its own.
            values: _,
            // `Type::all_constraints` has applied this.
            exact: _,
            // These become attributes, or an attribute's default, in `prepare` and the catalog.
            preserve_unknown_fields: _,
            embedded_resource: _,
            default: _,
            // The provider leaves these to the API server.
            format: _,
            key_rule: _,
            map_type: _,
            rules: _,
            junctors: _,
            // Terraform does not tell null from an absent value.
            nullable: _,
            keeps_null: _,
            // These do not constrain the value.
            title: _,
            example: _,
            external_docs: _,
            deprecations: _,
            hide_descriptions: _,
            origins: _,
        } = constraints;
        let bound = |bound: &Option<Bound>, exclusive: &str, inclusive: &str| {
            bound
                .as_ref()
                .map(|bound| format!("{}({})", if bound.exclusive { exclusive } else { inclusive }, bound.value))
        };
        let size = |name: &str, size: Option<u64>| Some(format!("{name}({})", i64::try_from(size?).ok()?));
        let calls = [
            one_of(ty),
            self.list_type_call(ty, *list_type, list_keys),
            int_or_percent.then(|| "CountOrPercent()".to_owned()),
            bound(minimum, "Above", "Min"),
            bound(maximum, "Below", "Max"),
            multiple_of.as_ref().map(|factor| format!("MultipleOf({factor})")),
            size("MinSize", min_length.or(*min_items).or(*min_properties)),
            size("MaxSize", max_length.or(*max_items).or(*max_properties)),
        ];
        let patterns = patterns.iter().map(|pattern| format!("Matching({})", go::string(pattern)));
        let immutable = immutable.map(|immutable| match immutable.when {
            Immutability::Always => "Immutable()".to_owned(),
            Immutability::OnceSet => "ImmutableOnceSet()".to_owned(),
            Immutability::WhileSet => "ImmutableWhileSet()".to_owned(),
        });
        let deprecated = ty.deprecated_values();
        let deprecated =
            deprecated.map(|(value, why)| format!("Deprecating({}, {})", go::string(value), go::string(why)));
        calls.into_iter().flatten().chain(patterns).chain(immutable).chain(deprecated)
    }

    /// Returns whether the server can add keys, so that a configuration may have fewer than `minProperties`.
    fn gains_keys_on_server(&self, id: ObjectId) -> bool {
        let mut properties = self.catalog.api[id].properties.iter();
        properties.any(|property| property.default.is_some() || property.terraform.computed || property.terraform.skip)
    }

    fn list_type_call(&self, ty: &Type, list_type: Option<ListType>, list_keys: &[String]) -> Option<String> {
        let set = (list_type == Some(ListType::Set)).then(|| "Set()".to_owned());
        let Shape::List(item) = &ty.shape else { return None };
        let (Shape::Object(id), false) = (&item.shape, list_keys.is_empty()) else { return set };
        let item = &self.catalog.api[*id];
        if list_keys.iter().any(|key| item.property(key).is_none_or(|key| key.terraform.skip)) {
            return None;
        }
        let is_ordered = item.core.as_deref().is_some_and(|core| ORDERED_ITEMS.contains(&core));
        Some(format!("KeyedBy({}){}", go::strings(list_keys), if is_ordered { ".Ordered()" } else { "" }))
    }
}

/// Names a scalar's constructor, and removes from `constraints` what the constructor checks with a clearer message.
fn scalar_constructor(scalar: Scalar, constraints: &mut Constraints) -> &'static str {
    let name = match scalar {
        Scalar::Boolean => "Bool",
        Scalar::Integer(_)
            if constraints.maximum == Some(Bound::inclusive(i32::MAX)) && minimum_fits_i32(constraints) =>
        {
            "Int32"
        }
        Scalar::Integer(_) => "Int",
        Scalar::Number(_) => "Float",
        Scalar::IntOrString | Scalar::AnyIntOrString => "IntOrString",
        Scalar::Quantity | Scalar::StringQuantity => "Quantity",
        Scalar::Timestamp => "Time",
        Scalar::Duration => "Duration",
        _ => "String",
    };
    if matches!(name, "Int32" | "IntOrString") {
        constraints.minimum.take_if(|bound| *bound == Bound::inclusive(i32::MIN));
        constraints.maximum.take_if(|bound| *bound == Bound::inclusive(i32::MAX));
    }
    if matches!(name, "Quantity" | "Time" | "Duration") {
        let implied = scalar.implied().patterns;
        constraints.patterns.retain(|pattern| !implied.contains(pattern));
    }
    if constraints.int_or_percent {
        constraints.minimum.take_if(|bound| *bound == Bound::inclusive(0));
        constraints.patterns.retain(|pattern| pattern != PERCENT_PATTERN);
    }
    name
}

fn minimum_fits_i32(constraints: &Constraints) -> bool {
    constraints
        .minimum
        .as_ref()
        .and_then(|bound| bound.value.as_i64())
        .is_some_and(|minimum| i32::try_from(minimum).is_ok())
}

fn one_of(ty: &Type) -> Option<String> {
    let values = ty.allowed_values()?;
    let constants: Vec<_> = values.iter().filter(|value| !value.is_null()).map(go::constant).collect::<Option<_>>()?;
    (!constants.is_empty()).then(|| format!("OneOf({})", constants.join(", ")))
}

pub fn union(union_kind: &UnionKind) -> String {
    let all = |cases: &[Case]| cases.iter().map(case).collect::<Vec<_>>().join(", ");
    match union_kind {
        UnionKind::Count { count: Count::ExactlyOne, members } => {
            format!("tfconv.ExactlyOneOf({})", go::strings(members))
        }
        UnionKind::Count { count: Count::AtMostOne, members } => {
            format!("tfconv.AtMostOneOf({})", go::strings(members))
        }
        UnionKind::Count { count: Count::AtLeastOne, members } => {
            format!("tfconv.AtLeastOneOf({})", go::strings(members))
        }
        UnionKind::Tagged { tag, cases } => {
            format!("tfconv.Tagged({}, []tfconv.Case{{{}}})", go::string(tag), all(cases))
        }
        UnionKind::Untagged { cases } => format!("tfconv.AnyOf([]tfconv.Case{{{}}})", all(cases)),
    }
}

fn case(case: &Case) -> String {
    let names =
        |key: &str, names: &[String]| (!names.is_empty()).then(|| format!("{key}: []string{{{}}}", go::strings(names)));
    let unions: Vec<String> = case.unions.iter().map(|inner| union(&inner.demand)).collect();
    let parts = [
        case.tag.as_ref().map(|tag| format!("Tag: {}", go::string(tag))),
        case.otherwise.then(|| "Otherwise: true".to_owned()),
        names("Required", &case.required),
        names("Forbidden", &case.forbidden),
        (!unions.is_empty()).then(|| format!("Unions: []tfconv.Union{{{}}}", unions.join(", "))),
    ];
    go::braced(parts)
}
