//! Asking for memory before it is needed. A crowd is too large for the processor's cache, and a
//! guard's turn would otherwise be spent mostly on waiting for its own data.

const CACHE_LINE: usize = 64;
/// How many turns ahead it is asked for.
const LEAD: usize = 2;

/// Starts `value` on its way into the cache.
pub fn prefetch<T>(value: &T) {
    // It may start anywhere in a line, and so reach into one more.
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE).chain(size_of::<T>().checked_sub(1)) {
        branches::prefetch_read_data::<T, 0>(std::ptr::from_ref(value).wrapping_byte_add(offset));
    }
}

/// Each of `ids`, with those whose data should be asked for before its turn.
pub(crate) fn with_upcoming<Id: Copy>(ids: &[Id]) -> impl Iterator<Item = (Id, &[Id])> {
    ids.iter().enumerate().map(|(at, id)| {
        let (first, end) = (if at == 0 { 0 } else { at + LEAD }, at + LEAD + 1);
        (*id, &ids[first.min(ids.len())..end.min(ids.len())])
    })
}
