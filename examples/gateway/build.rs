fn main() {
    toolcast_codegen::Builder::new("schemas").build();
}
