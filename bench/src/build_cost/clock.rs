//! Times a command by the clock and by the processor.

use std::io;
use std::process::{Command, ExitStatus};
use std::time::Instant;

/// Seconds.
#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: f64,
    /// User and system time, of the command and all that it starts.
    pub cpu: f64,
}

pub fn time(command: &mut Command) -> io::Result<(ExitStatus, Cost)> {
    let (start, cpu) = (Instant::now(), children_cpu()?);
    let status = command.status()?;
    Ok((status, Cost { wall: start.elapsed().as_secs_f64(), cpu: children_cpu()? - cpu }))
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn children_cpu() -> io::Result<f64> {
    // SAFETY: `rusage` holds only integers, so zeros are a valid value.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: the pointer is to a `rusage` that outlives the call.
    if unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, &raw mut usage) } != 0 {
        return Err(io::Error::last_os_error());
    }
    Ok([usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|it| it.tv_sec as f64 + it.tv_usec as f64 / 1e6)
        .sum())
}

#[cfg(not(unix))]
fn children_cpu() -> io::Result<f64> {
    Err(io::Error::other("build cost is measured only on Unix"))
}
