//! What serde makes of the declared types: [`Declarations`] in, [`Api`] out.

use crate::declared::Declarations;
use crate::diagnostics::Diagnostics;
use crate::model::Api;

pub fn to_api(_declarations: &Declarations, _diagnostics: &Diagnostics) -> Api {
    Api::default() // SKELETON
}
