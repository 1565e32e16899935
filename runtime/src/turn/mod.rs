//! One agent turn.
