//! Lets rustc resolve the variants that `only` and `except` list.
//!
//! As an expression, a misspelt variant gets rustc's best message, but a variant with data is no value. As a pattern,
//! any variant will do, but the message is obscure. So variants of enums that derive `Api` are expressions, on a copy
//! without data if need be, and those of other enums are patterns. The unused form is pointed at a dummy.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::leaf::Probe;

/// Declares `$named` and `$matched`, of which one stands for `$leaf` and the other is the dummy.
#[doc(hidden)]
#[macro_export]
macro_rules! __variants {
    ($leaf:ty, [$($variant:ident)*] => $named:ident, $matched:ident) => {
        #[allow(warnings, clippy::all)]
        enum __Dummy { $($variant),* }

        impl $crate::__private::serde::Serialize for __Dummy {
            fn serialize<S: $crate::__private::serde::Serializer>(&self, to: S) -> ::core::result::Result<S::Ok, S::Error> {
                to.serialize_unit()
            }
        }

        impl<'de> $crate::__private::serde::Deserialize<'de> for __Dummy {
            fn deserialize<D: $crate::__private::serde::Deserializer<'de>>(_: D) -> ::core::result::Result<Self, D::Error> {
                ::core::result::Result::Err($crate::__private::serde::de::Error::custom("no value is a dummy"))
            }
        }

        const __IS_NAMED: bool = $crate::__private::Probe::<$leaf>::NAMES_VARIANTS;
        type $named = <$leaf as $crate::__private::Forms<__IS_NAMED, __Dummy>>::Named;
        type $matched = <$leaf as $crate::__private::Forms<__IS_NAMED, __Dummy>>::Matched;
    };
}

/// An enum that derives `Api`.
pub trait NamedVariants {
    /// An enum with the same variants and wire names, and no data.
    type Names;
}

impl<T: NamedVariants> Probe<T> {
    pub const NAMES_VARIANTS: bool = true;
}

/// Chooses between the two forms.
pub trait Forms<const IS_NAMED: bool, Dummy> {
    type Named;
    type Matched;
}

impl<T: NamedVariants, Dummy> Forms<true, Dummy> for T {
    type Named = T::Names;
    type Matched = Dummy;
}

impl<T, Dummy> Forms<false, Dummy> for T {
    type Named = Dummy;
    type Matched = T;
}

/// Returns the position of the listed variant whose wire name is `wire`.
///
/// It misses a variant with data of an enum that does not derive `Api`, because the name alone does not decode.
pub fn position<N: Serialize, M: DeserializeOwned>(
    wire: &Value,
    named: &[N],
    matched: fn(M) -> Option<usize>,
) -> Option<usize> {
    let by_name = named.iter().position(|variant| serde_json::to_value(variant).is_ok_and(|name| name == *wire));
    by_name.or_else(|| matched(M::deserialize(wire).ok()?))
}
