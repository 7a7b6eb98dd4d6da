use syn::Attribute;

/// What a marker is written on.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Place {
    Field,
    /// Inside `each(..)`, `at(..)` or `root(..)`.
    Inside,
    Struct,
    Enum,
    Variant,
    /// A struct with `#[kube]`. It takes a struct's markers too, which describe its `spec`.
    Kind,
    /// An enum with `#[kube]`.
    EnumKind,
}

impl Place {
    /// The place that a struct with these attributes is.
    pub fn of_struct(attributes: &[Attribute]) -> Self {
        if declares_kind(attributes) { Self::Kind } else { Self::Struct }
    }

    /// The place that an enum with these attributes is.
    pub fn of_enum(attributes: &[Attribute]) -> Self {
        if declares_kind(attributes) { Self::EnumKind } else { Self::Enum }
    }

    pub(crate) fn is_among(self, places: &[Self]) -> bool {
        let roles: &[Self] = match self {
            Self::Kind => &[Self::Kind, Self::Struct],
            Self::EnumKind => &[Self::Kind, Self::Enum],
            _ => &[self],
        };
        roles.iter().any(|role| places.contains(role))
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
