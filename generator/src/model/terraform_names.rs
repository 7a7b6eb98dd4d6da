//! What the API's kinds and properties are called in Terraform.

use crate::model::words::terraform_case;
use crate::model::{Property, Resource, Scalar, Shape, Type};

/// Terraform refuses a provider whose name starts with this.
pub const RESERVED_PREFIX: &str = "terraform-";

/// Derives a provider's name from a project's, keeping only the letters, digits and dashes that it may have.
pub fn default_provider_name(project: &str) -> String {
    let project = project.to_lowercase().replace('_', "-");
    let name = project.trim_start_matches("terraform-provider-").trim_start_matches(RESERVED_PREFIX);
    // An underscore would end the provider's name inside a resource's.
    terraform_case(name).replace('_', "-")
}

/// Whether this version of a kind gets a resource and a data source.
pub fn has_resource(resource: &Resource) -> bool {
    resource.served && !resource.terraform.skip && missing_verbs(resource).is_empty()
}

/// Returns the verbs that a resource needs and the kind lacks.
pub fn missing_verbs(resource: &Resource) -> Vec<&'static str> {
    let is_missing = |verb: &&str| resource.published().is_some_and(|published| !published.has(verb));
    ["create", "get", "patch", "delete"].into_iter().filter(is_missing).collect()
}

/// `<provider>_<kind>_<version>`, which names both the resource and the data source. `None` if there are none.
pub fn resource_name(provider: &str, resource: &Resource) -> Option<String> {
    has_resource(resource).then(|| format!("{provider}_{}_{}", kind_name(resource), version_name(resource)))
}

pub fn kind_name(resource: &Resource) -> String {
    resource.terraform.name.clone().unwrap_or_else(|| terraform_case(&resource.names.kind))
}

pub fn version_name(resource: &Resource) -> String {
    resource.version.replace('-', "")
}

/// `None` if the property has no attribute.
pub fn attribute_name(property: &Property) -> Option<String> {
    let options = &property.terraform;
    (!options.skip).then(|| options.name.clone().unwrap_or_else(|| terraform_case(&property.name)))
}

/// The attribute's type in Terraform's notation, such as `list(string)`, with `object` for any object.
pub fn attribute_type(property: &Property) -> String {
    if property.terraform.json { "string".to_owned() } else { type_name(&property.ty) }
}

fn type_name(ty: &Type) -> String {
    match &ty.shape {
        Shape::Scalar(Scalar::Boolean) => "bool".to_owned(),
        Shape::Scalar(Scalar::Integer(_) | Scalar::Number(_)) => "number".to_owned(),
        Shape::Scalar(_) | Shape::Enum(_) | Shape::AnyValue | Shape::AnyObject => "string".to_owned(),
        Shape::List(item) => format!("list({})", type_name(item)),
        Shape::Map(value) => format!("map({})", type_name(value)),
        Shape::Object(_) => "object".to_owned(),
    }
}

/// Whether changing a value of this type replaces the object. It does not under `status`, which nobody configures.
pub fn forces_replacement(ty: &Type) -> bool {
    ty.constraints.immutable.is_some()
}

/// Whether Terraform and the plugin framework both take this as the name of an attribute.
pub fn is_valid(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.chars().all(|char| char.is_ascii_lowercase() || char.is_ascii_digit() || char == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_provider_is_named_after_its_project() {
        let name = default_provider_name;
        assert_eq!(name("My_Operator"), "my-operator");
        assert_eq!(name("terraform-provider-acme"), "acme");
        assert_eq!(name("terraform-operator"), "operator");
        assert_eq!(name("terraform_provider_3scale"), "n3scale");
    }
}
