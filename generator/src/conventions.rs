//! What Kubernetes' API conventions say of a type, and its author did not write.
