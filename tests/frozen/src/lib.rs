//! Frozen: one toolset, as today's generator writes it and as the first release wrote it.
#![forbid(unsafe_code)]

pub mod regenerated {
    toolcast_runtime::include_tools!("frozen");
}

pub mod committed {
    include!("committed.rs");
}
