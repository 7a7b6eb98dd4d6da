//! One change, and its location in the API.

use crdsmith_schemas::Origin;

use crate::model::FieldPath;
use crate::model::change_rule::{Rule, Victim};

/// The message of a change starts with this if the change is between two versions, and not within one.
pub(super) const WITHOUT_WEBHOOK: &str = "without a conversion webhook";

/// A change that can break someone.
#[derive(Clone, Debug)]
pub struct Change {
    pub rule: Rule,
    pub place: ChangeLocation,
    /// What happened, with `code` in backticks.
    pub message: String,
    pub victims: Vec<Victim>,
    /// The origin in the old sources.
    pub before: Origin,
    /// The origin in the new sources: of what has changed, or of the parent of what was removed.
    pub after: Origin,
}

/// The kind, version and field that a change is in.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct ChangeLocation {
    pub group: String,
    pub kind: String,
    /// This is `None` for a change to the kind as a whole.
    pub version: Option<String>,
    /// The field, such as `spec.members[*].name`. The path is empty for the whole object.
    pub path: String,
    /// This is `None` if the default feature set has the change.
    pub feature_set: Option<String>,
    /// All the versions that the change affects are alpha.
    pub is_alpha: bool,
}

impl ChangeLocation {
    pub(super) fn of_version(&self, version: &str) -> Self {
        Self { version: Some(version.to_owned()), is_alpha: is_alpha(version), ..self.clone() }
    }

    pub(super) fn field(&self, name: &str) -> Self {
        Self { path: self.field_path().field(name).into(), ..self.clone() }
    }

    pub(super) fn elements(&self) -> Self {
        Self { path: self.field_path().elements().into(), ..self.clone() }
    }

    pub(super) fn field_path(&self) -> FieldPath {
        // As the name of one field, the text is taken as it is.
        FieldPath::default().field(&self.path)
    }

    /// Names the field as the subject of a sentence.
    pub(super) fn subject(&self) -> String {
        if self.path.is_empty() { "the object".to_owned() } else { format!("`{}`", self.path) }
    }

    /// Names the kind and version, such as `Redis v1`.
    pub fn title(&self) -> String {
        let version = self.version.iter().map(|version| format!(" {version}"));
        let set = self.feature_set.iter().map(|set| format!(" (feature set {set})"));
        [self.kind.clone()].into_iter().chain(version).chain(set).collect()
    }

    /// Returns whether this is the field `path`, in any spelling, or is below it.
    pub(super) fn is_within(&self, path: &str) -> bool {
        FieldPath::parse(path).contains(&self.field_path())
    }
}

pub(super) fn is_alpha(version: &str) -> bool {
    version.contains("alpha")
}

/// The changes that a comparison has found.
#[derive(Default)]
pub(super) struct Changes(pub Vec<Change>);

impl Changes {
    pub(super) fn add(
        &mut self,
        rule: Rule,
        location: &ChangeLocation,
        [before, after]: [Origin; 2],
        message: String,
    ) -> &mut Change {
        self.0.push_mut(Change {
            rule,
            place: location.clone(),
            message,
            victims: rule.victims().into(),
            before,
            after,
        })
    }
}

impl Change {
    pub(super) fn is_between_versions(&self) -> bool {
        self.message.starts_with(WITHOUT_WEBHOOK)
    }

    /// Records that the new schema still accepts every stored object.
    pub(super) fn keeps_stored_objects_valid(&mut self) {
        self.victims.retain(|victim| *victim != Victim::StoredObjects);
    }
}
