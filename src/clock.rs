//! The native clock. Wasm has none of its own, and asks its host in `wasm/clock.rs`.

use std::sync::LazyLock;
use std::time::Instant;

pub(crate) fn now_ms() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64() * 1e3
}
