//! The steps from the root of a schema to one of its nodes.

use crdsmith_schemas::{Schema, SchemaStep};

use crate::model::FieldPath;

/// Returns the path for a message. Lowering keeps steps, which cost nothing, and builds a path only to report it.
pub(super) fn field_path(steps: &[SchemaStep<'_>]) -> FieldPath {
    steps.iter().fold(FieldPath::default(), |path, step| match step {
        SchemaStep::Property(name) => path.field(name),
        SchemaStep::Items | SchemaStep::Values => path.elements(),
    })
}

/// Returns the node that `steps` lead to, if `root` has it.
pub(super) fn node_at<'s>(root: &'s mut Schema, steps: &[SchemaStep<'_>]) -> Option<&'s mut Schema> {
    steps.iter().try_fold(root, |node, step| node.child_mut(*step))
}

pub(super) fn property_name<'a>(step: &SchemaStep<'a>) -> Option<&'a str> {
    match step {
        SchemaStep::Property(name) => Some(name),
        SchemaStep::Items | SchemaStep::Values => None,
    }
}
