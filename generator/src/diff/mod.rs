//! Which changes between two versions of an API break someone, and whom.
