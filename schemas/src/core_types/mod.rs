//! Facts on Kubernetes' own types, as a real server publishes them.
