//! Origins for a patched CRD, which loses them on its way through JSON.

use crdsmith_schemas::{Crd, Origin, Schema, SchemaStep};
use json_patch::jsonptr::Token;

/// Copies origins from the CRD before a patch. What the patch touched gets the origin of the patch.
pub(super) struct OriginRestorer<'a> {
    /// The JSON pointer of the patch.
    pub path: &'a str,
    /// Where the patch is written.
    pub origin: Origin,
}

impl OriginRestorer<'_> {
    pub fn crd(&self, new: &mut Crd, old: &Crd) {
        (new.origin, new.keyword_origins) = (old.origin, old.keyword_origins.clone());
        if !self.path.starts_with("/spec/versions/") {
            new.origin = self.origin;
            new.keyword_origins.retain(|keyword, _| !self.path.contains(keyword));
        }
        for (index, version) in new.spec.versions.iter_mut().enumerate() {
            let before = old.version(&version.name).cloned().unwrap_or_default();
            version.origin = before.origin.or(self.origin);
            for column in &mut version.columns {
                let same =
                    before.columns.iter().find(|old| old.name == column.name && old.json_path == column.json_path);
                column.origin = same.map_or(self.origin, |old| old.origin);
            }
            for field in &mut version.selectable_fields {
                let same = before.selectable_fields.iter().find(|old| old.json_path == field.json_path);
                field.origin = same.map_or(self.origin, |old| old.origin);
            }
            if let Some(scale) = &mut version.subresources.scale {
                let same = before.subresources.scale.as_ref().filter(|_| !self.path.contains("/subresources"));
                scale.origin = same.map_or(self.origin, |old| old.origin);
            }
            if let Some(validation) = &mut version.schema {
                let pointer = format!("/spec/versions/{index}/schema/openAPIV3Schema");
                self.schema(&mut validation.root, before.root(), &pointer);
            }
        }
    }

    fn schema(&self, new: &mut Schema, old: Option<&Schema>, pointer: &str) {
        let old = old.filter(|_| self.path != pointer);
        let keyword = self.path.strip_prefix(pointer).and_then(|rest| rest.split('/').nth(1));
        let touched = keyword.is_some_and(|key| !["properties", "items", "additionalProperties"].contains(&key));
        match old {
            Some(old) if !touched => (new.origin, new.keyword_origins) = (old.origin, old.keyword_origins.clone()),
            _ => new.origin = self.origin,
        }
        for rule in &mut new.rules {
            let same = old.and_then(|old| old.rules.iter().find(|old| old.rule == rule.rule));
            rule.origin = same.map_or(self.origin, |old| old.origin);
        }
        for (step, child) in new.children_mut() {
            let pointer = match step {
                SchemaStep::Property(name) => format!("{pointer}/properties/{}", Token::new(name).encoded()),
                SchemaStep::Items => format!("{pointer}/items"),
                SchemaStep::Values => format!("{pointer}/additionalProperties"),
            };
            self.schema(child, old.and_then(|old| old.child(step)), &pointer);
        }
        let within = OriginRestorer { origin: new.origin, ..*self };
        for member in new.alternatives_mut() {
            within.schema(member, None, pointer);
        }
    }
}
