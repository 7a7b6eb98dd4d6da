//! Applies `[storage-versions]`, for kinds whose versions the program merges itself, so that the source does not say
//! which one is stored.

use crate::config::Config;
use crate::model::{Api, KindSelector};

pub fn apply(api: &mut Api, config: &Config) {
    for (name, version) in &config.storage_versions {
        for index in Vec::from_iter(KindSelector::parse(name).versions_in(api)) {
            let resource = &mut api.kinds[index].resource;
            resource.storage = Some(resource.version == *version);
        }
    }
}
