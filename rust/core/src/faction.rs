//! Who is on whose side.

/// Whether members of one faction see and hear those of another.
pub fn is_hostile(ours: &str, theirs: &str) -> bool {
    ours != theirs
}

/// Whether members of one faction answer the calls of another.
pub(crate) fn is_allied(ours: &str, theirs: &str) -> bool {
    ours == theirs
}
