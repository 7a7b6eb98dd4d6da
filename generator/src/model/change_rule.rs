//! The rules of `crdsmith diff`, and whom each one breaks. The table of findings has their names, levels and advice.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::diagnostics::{Code, Level};

/// Those whom a change can break.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Victim {
    /// Objects in etcd fail validation, lose data, or read back differently.
    StoredObjects,
    /// Manifests, programs and scripts stop working.
    ApiClients,
    /// Configurations or state give another plan.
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

/// Says whether a change is an error or a warning.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Severity {
    Breaks,
    MayBreak,
}

macro_rules! rules {
    ($($rule:ident [$($victim:ident),+])+) => {
        #[derive(Clone, Copy, Debug, Deserialize, Eq, Hash, JsonSchema, PartialEq)]
        #[serde(rename_all = "kebab-case")]
        pub enum Rule {
            $($rule),+
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule),+];

            pub fn victims(self) -> &'static [Victim] {
                match self { $(Self::$rule => &[$(Victim::$victim),+]),+ }
            }

            pub(crate) fn code(self) -> Code {
                match self { $(Self::$rule => Code::$rule),+ }
            }
        }
    };
}

impl Rule {
    pub fn name(self) -> &'static str {
        self.code().name()
    }

    pub fn severity(self) -> Severity {
        match self.code().row().level {
            Level::Error => Severity::Breaks,
            Level::Warning | Level::Note => Severity::MayBreak,
        }
    }

    /// Returns whether the change befalls every object of a version alike, so that no one object shows it.
    pub(crate) fn is_about_whole_version(self) -> bool {
        matches!(self, Self::VersionRemoved | Self::StorageVersionChanged)
    }

    /// Returns the safe way to make such a change.
    pub fn advice(self) -> &'static str {
        self.code().row().help
    }
}

rules! {
    KindRemoved [StoredObjects, ApiClients, TerraformUsers]
    NameChanged [StoredObjects, ApiClients, TerraformUsers]
    ScopeChanged [StoredObjects, ApiClients, TerraformUsers]
    AliasRemoved [ApiClients]
    ConversionRemoved [StoredObjects, ApiClients]
    VersionRemoved [StoredObjects, ApiClients, TerraformUsers]
    VersionUnserved [ApiClients, TerraformUsers]
    StorageVersionChanged [StoredObjects]
    SubresourceRemoved [ApiClients]
    SubresourceChanged [ApiClients]
    SelectableFieldRemoved [ApiClients]

    FieldRemoved [StoredObjects, ApiClients, TerraformUsers]
    TypeChanged [StoredObjects, ApiClients, TerraformUsers]
    RequiredAdded [StoredObjects, ApiClients, TerraformUsers]
    EnumAdded [StoredObjects, ApiClients, TerraformUsers]
    EnumValueRemoved [StoredObjects, ApiClients, TerraformUsers]
    EnumValueAdded [ApiClients]
    DefaultChanged [StoredObjects, ApiClients, TerraformUsers]
    BoundTightened [StoredObjects, ApiClients, TerraformUsers]
    PatternChanged [StoredObjects, ApiClients, TerraformUsers]
    FormatChanged [StoredObjects, ApiClients, TerraformUsers]
    NullableRemoved [StoredObjects, ApiClients]
    NullableAdded [ApiClients]
    ListTypeChanged [StoredObjects, ApiClients]
    ListKeysChanged [StoredObjects, ApiClients]
    MapTypeChanged [ApiClients]
    UnknownFieldsDropped [StoredObjects, ApiClients]
    RuleAdded [StoredObjects, ApiClients, TerraformUsers]
    RuleChanged [StoredObjects, ApiClients, TerraformUsers]
    ImmutableAdded [ApiClients, TerraformUsers]

    TerraformRenamed [TerraformUsers]
    TerraformRemoved [TerraformUsers]
    TerraformRetyped [TerraformUsers]
    TerraformReplacement [TerraformUsers]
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
