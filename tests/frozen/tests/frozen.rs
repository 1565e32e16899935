//! Frozen: if a change needs an edit here or in `src/committed.rs`, it breaks a released program.

mod regenerated {
    use toolcast_frozen::regenerated as tools;
    include!("program/generated.rs");
}

mod committed {
    use toolcast_frozen::committed as tools;
    include!("program/generated.rs");
}

#[path = "program/runtime.rs"]
mod runtime;
