//! The kinds of change that matter, and whom each one breaks.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Victim {
    /// They fail validation, lose data, or read back differently.
    StoredObjects,
    /// Manifests, programs and scripts that worked no longer do.
    ApiClients,
    /// Configurations or state no longer plan as they did.
    TerraformUsers,
}

impl Victim {
    pub fn name(self) -> &'static str {
        match self {
            Self::StoredObjects => "stored objects",
            Self::ApiClients => "API clients",
            Self::TerraformUsers => "Terraform users",
        }
    }
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Severity {
    Breaks,
    MayBreak,
}

macro_rules! rules {
    ($($rule:ident $name:literal $severity:ident [$($victim:ident),+] $advice:literal)+) => {
        #[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, JsonSchema, PartialEq)]
        #[serde(rename_all = "kebab-case")]
        pub enum Rule {
            $($rule),+
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$rule => $name),+ }
            }

            pub fn severity(self) -> Severity {
                match self { $(Self::$rule => Severity::$severity),+ }
            }

            pub fn victims(self) -> &'static [Victim] {
                match self { $(Self::$rule => &[$(Victim::$victim),+]),+ }
            }

            /// The safe way to the same end.
            pub fn advice(self) -> &'static str {
                match self { $(Self::$rule => $advice),+ }
            }
        }
    };
}

rules! {
    KindRemoved "kind-removed" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "deprecate its versions first; deleting a CRD deletes all its objects"
    NameChanged "name-changed" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "keep the old name, and add a new kind beside it if need be"
    ScopeChanged "scope-changed" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "the server never changes a scope; add a new kind"
    AliasRemoved "alias-removed" Breaks [ApiClients]
        "keep it beside the new names"
    ConversionRemoved "conversion-removed" Breaks [StoredObjects, ApiClients]
        "keep the webhook until one version is left"
    VersionRemoved "version-removed" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "deprecate it, migrate the stored objects, and stop serving it before it goes"
    VersionUnserved "version-unserved" Breaks [ApiClients, TerraformUsers]
        "deprecate it for a release first"
    StorageVersionChanged "storage-version-changed" MayBreak [StoredObjects]
        "serve the new version for a release first, so that a rollback can read it"
    SubresourceRemoved "subresource-removed" Breaks [ApiClients]
        "keep it in this version"
    SubresourceChanged "subresource-changed" Breaks [ApiClients]
        "make the change in a new version"
    SelectableFieldRemoved "selectable-field-removed" Breaks [ApiClients]
        "keep it in this version"

    FieldRemoved "field-removed" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "keep the field and document it as deprecated, or drop it in a new version"
    TypeChanged "type-changed" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "add a field of the new type, or change it in a new version"
    RequiredAdded "required-added" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "make it optional, or give it a default"
    EnumAdded "enum-added" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "restrict it in a new version"
    EnumValueRemoved "enum-value-removed" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "keep the value and document it as deprecated"
    EnumValueAdded "enum-value-added" MayBreak [ApiClients]
        "a client that knows only the old values may fail on a new one; update those first"
    DefaultChanged "default-changed" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "keep the old default in this version"
    BoundTightened "bound-tightened" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "tighten it in a new version"
    PatternChanged "pattern-changed" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "a new pattern is safe only if it matches all that the old one did"
    FormatChanged "format-changed" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "change it in a new version"
    NullableRemoved "nullable-removed" Breaks [StoredObjects, ApiClients]
        "keep it nullable in this version"
    NullableAdded "nullable-added" MayBreak [ApiClients]
        "a client that expects a value may fail on null; update those first"
    ListTypeChanged "list-type-changed" Breaks [StoredObjects, ApiClients]
        "server-side apply merges by it, and duplicates may be stored; change it in a new version"
    ListKeysChanged "list-keys-changed" Breaks [StoredObjects, ApiClients]
        "server-side apply tracks owners by them; change them in a new version"
    MapTypeChanged "map-type-changed" Breaks [ApiClients]
        "server-side apply merges by it; change it in a new version"
    UnknownFieldsDropped "unknown-fields-dropped" Breaks [StoredObjects, ApiClients]
        "keep `preserve_unknown_fields` in this version"
    RuleAdded "rule-added" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "add it in a new version, or let it spare the objects that already fail it"
    RuleChanged "rule-changed" Breaks [StoredObjects, ApiClients, TerraformUsers]
        "a new rule is safe only if it passes all that the old one did"
    ImmutableAdded "immutable-added" Breaks [ApiClients, TerraformUsers]
        "make it immutable in a new version"

    TerraformRenamed "terraform-renamed" Breaks [TerraformUsers]
        "keep the old name with `terraform(name = \"..\")`, or `provider` in crdsmith.toml"
    TerraformRemoved "terraform-removed" Breaks [TerraformUsers]
        "remove it in a new major version of the provider"
    TerraformRetyped "terraform-retyped" Breaks [TerraformUsers]
        "change it in a new major version of the provider"
    TerraformReplacement "terraform-replacement" Breaks [TerraformUsers]
        "an edit that was applied in place would now destroy the object; say so in the release notes"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_is_accepted_by_the_name_that_it_reports() {
        for rule in Rule::ALL {
            assert_eq!(Rule::deserialize(serde_json::json!(rule.name())).unwrap(), *rule);
        }
    }
}
