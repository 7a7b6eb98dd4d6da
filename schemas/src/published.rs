//! Kinds that a server has without a CRD.

use crate::{Crd, KeywordOrigins, Origin};

const DOCUMENT: &str = "openapi";
const GO_TYPE: &str = "go-type";

/// What an OpenAPI document says of a kind beyond its names and schemas.
///
/// Such a kind is held as a [`Crd`] that is never installed. These facts are kept with the origins of its keywords,
/// since each is written somewhere, and no manifest can claim them.
#[derive(Clone, Copy)]
pub struct Published<'a>(&'a KeywordOrigins);

impl<'a> Published<'a> {
    /// The verbs that a kind can have.
    pub const VERBS: [&'static str; 8] =
        ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"];
    /// The operation that stands for the scale subresource, whose paths no document has.
    pub const SCALE: &'static str = "scale";

    /// Returns the keyword origins of a kind at `origin` that has these `operations`.
    pub fn keyword_origins(origin: Origin, is_go_type: bool, mut operations: KeywordOrigins) -> KeywordOrigins {
        operations.insert(DOCUMENT, origin);
        operations.extend(is_go_type.then_some((GO_TYPE, origin)));
        operations
    }

    /// Returns `None` for a kind that has a CRD.
    pub fn of(keyword_origins: &'a KeywordOrigins) -> Option<Self> {
        keyword_origins.contains_key(DOCUMENT).then_some(Self(keyword_origins))
    }

    /// Returns whether the kind has a verb, or [`Self::SCALE`].
    pub fn has(self, operation: &str) -> bool {
        self.0.contains_key(operation)
    }

    /// Lists the kind's verbs.
    pub fn verbs(self) -> impl Iterator<Item = &'static str> {
        Self::VERBS.into_iter().filter(move |verb| self.has(verb))
    }

    /// Returns whether the server decodes objects into a Go type, and not by their schema.
    pub fn is_go_type(self) -> bool {
        self.has(GO_TYPE)
    }
}

impl Crd {
    /// Returns the facts on a kind that is served without a CRD.
    #[doc(hidden)]
    pub fn published(&self) -> Option<Published<'_>> {
        Published::of(&self.keyword_origins)
    }
}
