use crate::emit::Input;
use crate::emit::example::Examples;
use crate::model::AllCrds;

pub mod import {
    pub use crate::commands::import::{Files, OptionalSpec, Package, crate_files, format};
}

pub mod markdown {
    pub use crate::emit::text::markdown::{
        BREAK, blocks, cell, code, fenced, line, paragraph, summary, text, web_address,
    };
}

impl<'a> Examples<'a> {
    #[doc(hidden)]
    pub fn new(input: &'a Input<'a>) -> Self {
        let crds = AllCrds { default_set: input.crds, other_sets: input.feature_sets, destinations: &[] };
        Self::for_api(input.api, crds, input.config)
    }
}
