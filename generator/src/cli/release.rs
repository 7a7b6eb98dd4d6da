//! The flag `--kubernetes`.

use crdsmith_schemas::{Release, Releases};

use crate::input::project::Project;

#[derive(Debug, clap::Args)]
pub struct ReleaseFlag {
    /// Give the verdict of just this release, such as 1.37 [default: `kubernetes` in crdsmith.toml, or 1.34]
    #[arg(long, value_name = "RELEASE", value_parser = modelled)]
    kubernetes: Option<Release>,
}

impl ReleaseFlag {
    pub fn apply_to(&self, mut project: Project) -> Project {
        project.config.only_release = self.kubernetes;
        project
    }
}

fn modelled(text: &str) -> Result<Release, String> {
    match text.parse::<Release>()? {
        release if release.is_modelled() => Ok(release),
        release => Err(format!(
            "crdsmith models Kubernetes {}, so it has no verdict for {release}; name one of those, or ask a server \
             with `kubectl apply --dry-run=server`",
            Releases::since(Release::OLDEST)
        )),
    }
}
