//! What Kubernetes' API conventions say of a type, and its author did not write.
pub struct Added;
impl Added {
    pub fn note(&self) -> Option<crate::diagnostics::Diagnostic> {
        None
    }
}
pub fn apply(_: &mut crate::declared::Declarations) -> Added {
    Added
} // SKELETON
