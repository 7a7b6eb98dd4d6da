//! How large a CRD or an object may be.

use std::io;

use serde::Serialize;

/// The size in bytes of the largest request that the API server accepts.
pub const MAX_REQUEST_BYTES: usize = 3 << 20;
/// The size in bytes of the largest value that etcd accepts by default.
pub(crate) const MAX_STORED_BYTES: usize = 3 << 19;

/// Returns the size in bytes of a value as the server encodes it: compact JSON, with six bytes for each `<`, `>` and
/// `&`.
///
/// A value that cannot be serialised has the size 0.
pub fn json_size(value: &impl Serialize) -> usize {
    struct Counter(usize);
    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len() + 5 * bytes.iter().filter(|byte| matches!(byte, b'<' | b'>' | b'&')).count();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0);
    serde_json::to_writer(&mut counter, value).map_or(0, |()| counter.0)
}
