//! The conversion between two versions of a kind, as it is on the wire.

use crdsmith::conversion::plan::Plan;
use crdsmith_schemas::Origin;

use super::ItemId;
use crate::model::FieldPath;

#[derive(Clone, Debug)]
pub(crate) struct KindPlan {
    /// The indexes of the old and the new version in `Declarations::kinds`.
    pub versions: [usize; 2],
    pub plan: Plan,
    /// The index of each mapping that runs Rust, with its old and new type.
    pub code: Vec<(usize, [ItemId; 2])>,
    /// The types whose `Default` the plan refers to, by their index here.
    pub defaults: Vec<ItemId>,
    pub differences: Vec<Difference>,
    pub origin: Origin,
}

/// One way in which two versions differ. A path is `None` if that version lacks the field.
#[derive(Clone, Debug)]
pub(crate) struct Difference {
    pub old: Option<FieldPath>,
    pub new: Option<FieldPath>,
    pub change: Change,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Moved,
    Added,
    Dropped {
        was_required: bool,
    },
    /// The `with` and `back` functions are responsible for the field.
    Computed,
    /// The same Rust value is written as other JSON.
    Reencoded,
    /// A variant has these wire names in the old and the new version, or is absent from one.
    Variant([Option<String>; 2]),
    /// The value has the same types as that at this path of the new version, and so the same differences.
    AsAt(FieldPath),
}

impl KindPlan {
    /// Lists the differences that the server gets wrong if it only changes `apiVersion` and prunes.
    pub fn changes_on_the_wire(&self) -> impl Iterator<Item = &Difference> {
        let is_reused = |path: &Option<FieldPath>| self.differences.iter().any(|other| other.new == *path);
        self.differences.iter().filter(move |difference| match difference.change {
            Change::Added | Change::AsAt(_) => false,
            Change::Dropped { was_required } => was_required || is_reused(&difference.old),
            Change::Moved | Change::Computed | Change::Reencoded | Change::Variant(_) => true,
        })
    }
}
