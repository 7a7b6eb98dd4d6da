//! Input files as people have them, and the files that a run may remove.
