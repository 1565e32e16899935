//! Generates the benchmark's own tools, and the peers' structs for them.

fn main() {
    plain::build("schemas");
}
