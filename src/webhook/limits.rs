//! What one caller, or all together, may cost. `docs/operations.md` states each of these.

use std::time::Duration;

use strum::{AsRefStr, VariantArray};

/// The API server takes objects up to 3 MiB, escapes a byte to as many as six, and sends old and new.
pub const MAX_BODY_BYTES: usize = 40 << 20;
/// Each takes far more memory than its text. An object as large as etcd stores has about a tenth of this.
pub const MAX_VALUES: usize = 500_000;
/// A larger review waits its turn, and is worked on where it holds up no small one.
pub const SMALL_BODY_BYTES: usize = 256 << 10;
/// A review with more values than this is handled as a large one, however short it is.
pub const SMALL_VALUES: usize = 10_000;
pub const SMALL_BYTES_IN_FLIGHT: usize = 32 << 20;
pub const LARGE_BYTES_IN_FLIGHT: usize = MAX_BODY_BYTES;
pub const LARGE_REVIEWS_IN_FLIGHT: usize = 128;

/// How many lists of related objects are read at once.
pub const LISTS_IN_FLIGHT: usize = 8;

pub const REVIEW_CONNECTIONS: usize = 1000;
/// Each may carry 200 reviews at once. Further callers are offered only HTTP/1.1, which carries one.
pub const HTTP2_CONNECTIONS: usize = 8;
pub const ADMIN_CONNECTIONS: usize = 64;
pub const WAITING_LOG_LINES: usize = 4096;
/// What a connection or an HTTP/2 stream may hold unread, headers included.
pub const BUFFER_BYTES: u32 = 32 << 10;

pub const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than the API server's 90 seconds. If this side closed first, a review could be sent
/// down a closing connection and fail.
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
/// The API server's default for a review, and its maximum.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
pub const MAX_TIMEOUT: Duration = Duration::from_secs(30);
pub const DRAIN_TIMEOUT: Duration = DEFAULT_TIMEOUT;

#[derive(Clone, Copy, AsRefStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Limit {
    BodySize,
    BodyTime,
    BytesInFlight,
    Connections,
    HandshakeTime,
}
