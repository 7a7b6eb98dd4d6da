//! How an edit of a cluster's spec reaches its members: it is latched first, and members are made from the latch.

use crdsmith::Mirror;

use super::v1alpha2::{EtcdCluster, EtcdMember, EtcdMemberSpec, ObservedSpec};

impl EtcdCluster {
    /// Makes the spec as it is now the one that the operator works towards.
    pub fn latch(&mut self) {
        self.status.get_or_insert_default().observed.get_or_insert_default().copy_from(&self.spec);
    }

    /// The fields of the spec that have moved on since it was latched.
    pub fn pending_changes(&self) -> Vec<String> {
        self.observed().unwrap_or(&ObservedSpec::default()).changed_from(&self.spec)
    }

    /// A member for the latched spec. There is none before the first latch.
    pub fn new_member(&self, ordinal: u32) -> Option<EtcdMember> {
        let cluster_name = self.metadata.name.clone()?;
        let name = format!("{cluster_name}-{ordinal}");
        let mut member = EtcdMember::new(&name, EtcdMemberSpec { cluster_name, ..EtcdMemberSpec::default() });
        member.metadata.namespace.clone_from(&self.metadata.namespace);
        member.spec.copy_from(self.observed()?);
        Some(member)
    }

    /// Whether `member` was made from an earlier latch that differs from this one.
    pub fn must_replace(&self, member: &EtcdMember) -> bool {
        self.observed().is_some_and(|observed| !member.spec.matches(observed))
    }

    fn observed(&self) -> Option<&ObservedSpec> {
        self.status.as_ref()?.observed.as_ref()
    }
}
