//! Works out the CRDs that each destination gets, with its own labels, annotations and patches.

use std::path::Path;
use std::sync::Arc;

use crdsmith_schemas::{Crd, Origin};

use super::edits::Edits;
use crate::config::crds::{self as settings, Format, Patch};
use crate::config::helm::{TemplateValues, holds_placeholder};
use crate::config::{Config, Output};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::{Build, Destination, DestinationCrd, DestinationSet, KindSelector};
use crate::paths::absolute;

/// The parts of a CRD in which the server's checks can do without the value that Helm will render.
const UNCHECKED_PARTS: [&str; 4] =
    ["/metadata/", "/spec/conversion", "/spec/names/categories", "/spec/names/shortNames"];

pub fn resolve(build: &Build, config: &Config, out: &Path, diagnostics: &Diagnostics) -> Vec<Destination> {
    let main = config.dir_of(Output::Crds, out);
    let destination = |entry: Option<usize>, written: &settings::Destination| {
        let dir = written.dir.as_ref().map_or_else(|| main.clone(), |dir| absolute(&config.root.join(dir)));
        let editor = Editor { config, entry, settings: TemplateValues::split_off(written).0, diagnostics };
        let has_manifests = written.format != Format::JsonSchema;
        let name = written.dir.as_ref().filter(|_| dir != main).map(|dir| path_clean::clean(dir).display().to_string());
        Destination { entry, name, dir, has_manifests, sets: editor.sets(build) }
    };
    let entries = config.crds.destinations.iter().enumerate();
    let mut destinations: Vec<_> = entries.map(|(index, written)| destination(Some(index), written)).collect();
    if !destinations.iter().any(|destination| destination.name.is_none() && destination.has_manifests) {
        destinations.insert(0, destination(None, &settings::Destination::default()));
    }
    destinations
}

/// Selects and edits the CRDs of one destination.
struct Editor<'a> {
    config: &'a Config,
    entry: Option<usize>,
    /// The destination's settings, with placeholders for the values that Helm renders.
    settings: settings::Destination,
    diagnostics: &'a Diagnostics,
}

impl Editor<'_> {
    fn sets(&self, build: &Build) -> Vec<DestinationSet> {
        let chosen = self.settings.feature_set.as_deref();
        // Helm could render a feature set's folder along with the templates beside it.
        let most = if self.settings.format == Format::Helm { 1 } else { usize::MAX };
        let mut sets: Vec<DestinationSet> = Vec::new();
        for (name, crds) in build.sets().filter(|(name, _)| chosen.is_none_or(|chosen| chosen == *name)).take(most) {
            let selected =
                (0..crds.len()).filter(|&index| KindSelector::list_includes_crd(&self.settings.kinds, &crds[index]));
            // Gates change few CRDs, and the others share the edited copy of the default set.
            let in_default_set =
                |crd: &Crd| sets.first()?.crds.iter().find(|earlier| build.crds[earlier.index] == *crd);
            let crds = selected.map(|index| {
                if !self.edits().affect(&crds[index]) {
                    return DestinationCrd { index, edited: None, depends_on_helm: false };
                }
                match in_default_set(&crds[index]) {
                    Some(earlier) => DestinationCrd { index, ..earlier.clone() },
                    None => self.edit(index, crds[index].clone()),
                }
            });
            sets.push(DestinationSet { name: name.to_owned(), crds: crds.collect() });
        }
        sets
    }

    fn edit(&self, index: usize, mut crd: Crd) -> DestinationCrd {
        let mut depends_on_helm = false;
        for (number, patch) in self.settings.patches.iter().enumerate() {
            if KindSelector::list_includes_crd(&patch.kinds, &crd) && needs_rendering(patch) {
                depends_on_helm = true;
                let message = "Helm renders this value, so crdsmith cannot tell what the server makes of the CRD";
                let warning = Diagnostic::of(Code::HelmValueNotChecked, message)
                    .at(self.origin(&["patches", &number.to_string(), "value"]))
                    .help("check the rendered chart: `helm template CHART | crdsmith lint -`");
                self.diagnostics.push(warning);
            }
        }
        self.diagnostics.extend(self.edits().apply(&mut crd, |keys| self.origin(keys)).err());
        DestinationCrd { index, edited: Some(Arc::new(crd)), depends_on_helm }
    }

    fn edits(&self) -> Edits<'_> {
        Edits {
            labels: &self.settings.labels,
            annotations: &self.settings.annotations,
            patches: &self.settings.patches,
        }
    }

    fn origin(&self, keys: &[&str]) -> Origin {
        self.config.destination_origin(self.entry, keys)
    }
}

/// Returns whether the server's verdict on the CRD, or on its objects, depends on a template value in the patch.
fn needs_rendering(patch: &Patch) -> bool {
    patch.value.as_ref().is_some_and(|value| holds_placeholder(&value.to_string()))
        && !UNCHECKED_PARTS.iter().any(|part| patch.path.starts_with(part))
        && !patch.path.ends_with("/description")
}
