//! The Go expressions that describe fields, types and unions to `tfconv`.

use std::collections::BTreeSet;

use crdsmith_schemas::ListType;

use super::catalog::{Attribute, Catalog, Mode, Model};
use super::hcl::Expression;
use super::{go, layout};
use crate::model::{
    Bound, Case, Constraints, Count, Demand, Immutability, ObjectId, PERCENT_PATTERN, Scalar, Shape, Type,
};

/// Kubernetes keys lists of these, but their order decides which variable can use which, and what starts first.
const ORDERED_ITEMS: [&str; 2] = ["io.k8s.api.core.v1.EnvVar", "io.k8s.api.core.v1.Container"];

/// Writes the descriptors of one Go package.
pub struct Descriptors<'a> {
    catalog: &'a Catalog,
    package: &'a str,
    /// The other packages that they have referred to.
    pub imports: BTreeSet<&'a str>,
}

impl<'a> Descriptors<'a> {
    pub fn new(catalog: &'a Catalog, package: &'a str) -> Self {
        Self { catalog, package, imports: BTreeSet::new() }
    }

    pub fn reference(&mut self, model: &'a Model) -> String {
        if model.package == self.package {
            return model.name.clone();
        }
        self.imports.insert(&model.package);
        format!("{}.{}", layout::package_name(&model.package), model.name)
    }

    pub fn field(&mut self, attribute: &Attribute) -> String {
        let (property, description) = (&attribute.property, self.description(attribute));
        let parts = [
            Some(format!("Name: {}", go::string(&attribute.name))),
            Some(if attribute.is_rest { "Rest: true".into() } else { format!("Wire: {}", go::string(&property.name)) }),
            Some(format!("Type: {}", self.ty(&property.ty))),
            (attribute.mode != Mode::Optional).then(|| format!("Mode: tfconv.{:?}", attribute.mode)),
            attribute.default().map(|default| format!("Default: {}", go::string(&default.to_string()))),
            property.terraform.sensitive.then(|| "Sensitive: true".to_owned()),
            (!description.is_empty()).then(|| format!("Description: {}", go::string(&description))),
        ];
        go::braced(parts)
    }

    /// What editors show. The registry's pages say more.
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
        let immutable = constraints.immutable.map(|immutable| match immutable.when {
            Immutability::Always => "Immutable()".to_owned(),
            Immutability::OnceSet => "ImmutableOnceSet()".to_owned(),
            Immutability::WhileSet => "ImmutableWhileSet()".to_owned(),
        });
        let calls = [Some("tfconv".to_owned()), Some(constructor), one_of(ty), self.topology(ty)].into_iter().flatten();
        calls.chain(limits(&constraints)).chain(immutable).collect::<Vec<_>>().join(".")
    }

    /// Then a configuration can have fewer keys than `minProperties` demands.
    fn gains_keys_on_server(&self, id: ObjectId) -> bool {
        let mut properties = self.catalog.api[id].properties.iter();
        properties.any(|property| property.default.is_some() || property.terraform.computed || property.terraform.skip)
    }

    fn topology(&self, ty: &Type) -> Option<String> {
        let Constraints { list_keys, list_type, .. } = &ty.constraints;
        let set = (*list_type == Some(ListType::Set)).then(|| "Set()".to_owned());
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

/// Takes out of `constraints` what the constructor checks itself, in plainer words.
fn scalar_constructor(scalar: Scalar, constraints: &mut Constraints) -> &'static str {
    let name = match scalar {
        Scalar::Boolean => "Bool",
        Scalar::Integer(_) if constraints.maximum == Some(Bound::inclusive(i32::MAX)) && is_32_bits(constraints) => {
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

fn is_32_bits(constraints: &Constraints) -> bool {
    constraints.minimum.as_ref().and_then(|bound| bound.value.as_i64()).is_some_and(|it| i32::try_from(it).is_ok())
}

fn one_of(ty: &Type) -> Option<String> {
    let values = ty.allowed_values()?;
    let constants: Vec<_> = values.iter().filter(|value| !value.is_null()).map(go::constant).collect::<Option<_>>()?;
    (!constants.is_empty()).then(|| format!("OneOf({})", constants.join(", ")))
}

fn limits(constraints: &Constraints) -> impl Iterator<Item = String> {
    let bound = |bound: &Option<Bound>, exclusive: &str, inclusive: &str| {
        bound.as_ref().map(|bound| format!("{}({})", if bound.exclusive { exclusive } else { inclusive }, bound.value))
    };
    let size = |name: &str, size: Option<u64>| Some(format!("{name}({})", i64::try_from(size?).ok()?));
    let numbers = [
        constraints.int_or_percent.then(|| "CountOrPercent()".to_owned()),
        bound(&constraints.minimum, "Above", "Min"),
        bound(&constraints.maximum, "Below", "Max"),
        constraints.multiple_of.as_ref().map(|factor| format!("MultipleOf({factor})")),
        size("MinSize", constraints.min_length.or(constraints.min_items).or(constraints.min_properties)),
        size("MaxSize", constraints.max_length.or(constraints.max_items).or(constraints.max_properties)),
    ];
    let patterns = constraints.patterns.iter().map(|pattern| format!("Matching({})", go::string(pattern)));
    numbers.into_iter().flatten().chain(patterns)
}

pub fn union(demand: &Demand) -> String {
    let all = |cases: &[Case]| cases.iter().map(case).collect::<Vec<_>>().join(", ");
    match demand {
        Demand::Count { count: Count::ExactlyOne, members } => format!("tfconv.ExactlyOneOf({})", go::strings(members)),
        Demand::Count { count: Count::AtMostOne, members } => format!("tfconv.AtMostOneOf({})", go::strings(members)),
        Demand::Count { count: Count::AtLeastOne, members } => format!("tfconv.AtLeastOneOf({})", go::strings(members)),
        Demand::Tagged { tag, cases } => format!("tfconv.Tagged({}, []tfconv.Case{{{}}})", go::string(tag), all(cases)),
        Demand::Untagged { cases } => format!("tfconv.AnyOf([]tfconv.Case{{{}}})", all(cases)),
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
