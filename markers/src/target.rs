use syn::Attribute;

/// What a marker is written on.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum MarkerTarget {
    Field,
    /// Inside `each(..)`, `at(..)` or `root(..)`.
    Inside,
    Struct,
    Enum,
    Variant,
    /// A struct with `#[kube]`. A kind takes a struct's markers too, which describe its `spec`.
    Kind,
    /// An enum with `#[kube]`.
    EnumKind,
}

impl MarkerTarget {
    /// Tells a kind from a plain struct by its attributes.
    pub fn of_struct(attributes: &[Attribute]) -> Self {
        if declares_kind(attributes) { Self::Kind } else { Self::Struct }
    }

    /// Tells a kind from a plain enum by its attributes.
    pub fn of_enum(attributes: &[Attribute]) -> Self {
        if declares_kind(attributes) { Self::EnumKind } else { Self::Enum }
    }

    pub(crate) fn is_among(self, targets: &[Self]) -> bool {
        let roles: &[Self] = match self {
            Self::Kind => &[Self::Kind, Self::Struct],
            Self::EnumKind => &[Self::Kind, Self::Enum],
            Self::Field | Self::Inside | Self::Struct | Self::Enum | Self::Variant => &[self],
        };
        roles.iter().any(|role| targets.contains(role))
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Field => "field",
            Self::Inside => "nested",
            Self::Struct => "struct",
            Self::Enum => "enum",
            Self::Variant => "variant",
            Self::Kind | Self::EnumKind => "kind",
        }
    }

    pub(crate) fn phrase(self) -> &'static str {
        match self {
            Self::Field => "on a field",
            Self::Inside => "inside `each`, `at` or `root`",
            Self::Struct => "on a struct",
            Self::Enum | Self::EnumKind => "on an enum",
            Self::Variant => "on a variant",
            Self::Kind => "on a type with `#[kube]`",
        }
    }
}

fn declares_kind(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("kube"))
}
