//! A clock that stops while the thread is not running.
//!
//! On a busy machine a long pass is always interrupted and a short one is not, so the wall clock
//! would flatter the fastest contestant.

/// Nanoseconds since some fixed moment.
#[cfg(unix)]
pub fn now() -> u64 {
    // SAFETY: `timespec` holds only integers, so zeros are a valid value.
    let mut time: libc::timespec = unsafe { std::mem::zeroed() };
    // SAFETY: the pointer is to a `timespec` that outlives the call.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
    assert_eq!(status, 0, "this system has no clock for a thread's processor time");
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// The wall clock, since other systems count a thread's time too coarsely.
#[cfg(not(unix))]
pub fn now() -> u64 {
    use std::{sync::LazyLock, time::Instant};

    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

/// What timing nothing takes. Reading this clock is a system call, which shows in a short pass.
pub fn overhead() -> u64 {
    let nothing = |_| {
        let start = now();
        now() - start
    };
    (0..100).map(nothing).min().unwrap_or(0)
}
