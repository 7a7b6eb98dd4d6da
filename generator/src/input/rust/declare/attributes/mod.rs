//! Reads the attributes of a type, a variant or a field: its docs, `#[crd]`, `#[schemars]`, `#[x_kube]`, `#[validate]`
//! and `#[garde]`.

pub mod deprecated;
mod docs;
mod keywords;
pub mod markers;
mod rustdoc;
mod schemars;
mod validators;
mod x_kube;

use crdsmith_markers::MarkerTarget;
use crdsmith_schemas::Origin;
pub use docs::Docs;
pub use rustdoc::without_rustdoc;
use serde_json::Value as Json;
use syn::Attribute;

use super::relations::Relation;
use super::reporter::Reporter;
use super::shapes::Shapes;
use super::values::Values;
use crate::input::rust::types::Ty;
use crate::model::declared::{Description, Markers, Name};
use crate::model::{Gate, TerraformOptions};

/// What the attributes of a type, a variant or a field say, with their expressions evaluated.
#[derive(Default)]
pub struct Attributes {
    pub docs: String,
    pub markers: Markers,
    /// A schema that replaces the derived one.
    pub wire: Option<Description>,
    pub default: Option<(Json, Origin)>,
    pub is_required: bool,
    pub gate: Option<Gate>,
    pub terraform: TerraformOptions,
    /// The `from` marker.
    pub source: Option<Name>,
    pub relations: Vec<Relation>,
}

impl Attributes {
    /// Reads the attributes of something whose type is `ty`. A `given` schema replaces any that they have.
    pub fn read(
        attrs: &[Attribute],
        target: MarkerTarget,
        ty: &Ty,
        given: Option<Description>,
        values: Values<'_>,
        reporter: &Reporter<'_>,
        shapes: &mut Shapes<'_>,
    ) -> Self {
        let mut attributes = Self::default();
        Docs { text: attributes.docs, title: attributes.markers.constraints.title } =
            Docs::read(attrs, values, reporter);
        let markers = markers::parse(attrs, target, values.files(), reporter);
        markers::apply(&markers, &mut attributes, values, reporter, shapes);
        attributes.wire = given.or(attributes.wire);
        schemars::read(attrs, ty, &mut attributes, values, reporter, shapes);
        x_kube::read(attrs, &mut attributes, values, reporter);
        attributes
    }

    /// Reads the attributes in a type of k8s-openapi, which has only docs.
    pub fn of_core_type(attrs: &[Attribute], values: Values<'_>, reporter: &Reporter<'_>) -> Self {
        Self { docs: docs::of_core_type(attrs, values, reporter), ..Self::default() }
    }
}
