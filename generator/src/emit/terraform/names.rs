//! What the API's kinds and properties are called in Terraform.

use crate::config::Config;
use crate::model::{Property, Resource, Scalar, Shape, Type};

/// Terraform refuses a provider whose name starts with this.
pub(super) const RESERVED_PREFIX: &str = "terraform-";

/// The configured name of the provider, or else the project's, cut down to the letters, digits and dashes it may have.
pub fn provider_name(project: &str, config: &Config) -> String {
    config.terraform.provider.clone().unwrap_or_else(|| {
        // An underscore would end the provider's name inside a resource's.
        let name = snake_case(&project.to_lowercase()).replace('_', "-");
        name.trim_start_matches("terraform-provider-").trim_start_matches(RESERVED_PREFIX).to_owned()
    })
}

/// `<provider>_<kind>_<version>`, which names both the resource and the data source. `None` if there are none.
pub fn resource_name(provider: &str, resource: &Resource) -> Option<String> {
    (resource.served && !resource.terraform.skip)
        .then(|| format!("{provider}_{}_{}", kind_name(resource), version_name(resource)))
}

pub(super) fn kind_name(resource: &Resource) -> String {
    resource.terraform.name.clone().unwrap_or_else(|| snake_case(&resource.names.kind))
}

pub(super) fn version_name(resource: &Resource) -> String {
    resource.version.replace('-', "")
}

/// `None` if the property has no attribute.
pub fn attribute_name(property: &Property) -> Option<String> {
    let options = &property.terraform;
    (!options.skip).then(|| options.name.clone().unwrap_or_else(|| snake_case(&property.name)))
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
pub(super) fn is_valid(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.chars().all(|char| char.is_ascii_lowercase() || char.is_ascii_digit() || char == '_')
}

/// A valid attribute name for any text. An acronym keeps its plural and its version: `pod_ips`, `cluster_ipv6`.
pub(super) fn snake_case(name: &str) -> String {
    let chars: Vec<char> = name.chars().collect();
    let only_symbols = !chars.iter().any(|char| char.is_alphanumeric());
    let mut spaced = String::new();
    for (index, &char) in chars.iter().enumerate() {
        if char.is_ascii_alphanumeric() {
            if index > 0 && starts_word(chars[index - 1], char, &chars[index + 1..]) {
                spaced.push(' ');
            }
            spaced.push(char.to_ascii_lowercase());
        } else if char.is_alphanumeric() || only_symbols {
            spaced.push_str(&format!(" u{:04x} ", u32::from(char)));
        } else {
            spaced.push(' ');
        }
    }
    let joined = spaced.split_whitespace().collect::<Vec<_>>().join("_");
    if is_valid(&joined) { joined } else { format!("n{joined}") }
}

fn starts_word(before: char, char: char, after: &[char]) -> bool {
    let ends_acronym = match after {
        ['s', rest @ ..] => rest.first().is_some_and(char::is_ascii_lowercase),
        ['v', digit, ..] if digit.is_ascii_digit() => false,
        [next, ..] => next.is_ascii_lowercase(),
        [] => false,
    };
    char.is_ascii_uppercase() && (!before.is_ascii_uppercase() || ends_acronym)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_wire_name_gives_a_valid_attribute_name() {
        for (wire, attribute) in [
            ("podIPs", "pod_ips"),
            ("podIPsInUse", "pod_ips_in_use"),
            ("clusterIPv6", "cluster_ipv6"),
            ("IPv6Address", "ipv6_address"),
            ("HTTPServer", "http_server"),
            ("DNSUsers", "dns_users"),
            ("s3Bucket", "s3_bucket"),
            ("tls.crt", "tls_crt"),
            ("x-forwarded-For", "x_forwarded_for"),
            ("$ref", "ref"),
            ("3scale", "n3scale"),
            ("größe", "gr_u00f6_u00df_e"),
            ("*", "u002a"),
            ("", "n"),
        ] {
            assert_eq!(snake_case(wire), attribute);
        }
    }

    #[test]
    fn a_provider_is_named_after_its_project() {
        let name = |project| provider_name(project, &Config::default());
        assert_eq!(name("My_Operator"), "my-operator");
        assert_eq!(name("terraform-provider-acme"), "acme");
        assert_eq!(name("terraform-operator"), "operator");
    }
}
